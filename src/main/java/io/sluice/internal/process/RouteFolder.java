package io.sluice.internal.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Knows the user's routes by name, without Camel: those in {@code routes}, and those that a host
 * application has had guarded. Each is a process, with or without a process file.
 */
public final class RouteFolder {
  public static final String KIND = "route";

  /** Each step that nests others takes three to five levels of YAML. */
  private static final int MOST_LEVELS = 800;

  private RouteFolder() {}

  /** Sluice's own templates lie in a folder below, and are not among them. */
  public static List<Path> files(Home home) {
    return ProcessFolder.files(home, home.routes(), new Problems());
  }

  /** The name of a route that has no id: that of its file, with a number from the second on. */
  public static String nameOf(Path file, int number) {
    return ProcessFolder.stemOf(file) + (number > 1 ? "-" + number : "");
  }

  static List<String> names(Home home) {
    Stream<Located> inFiles = inFiles(home, new Problems(), any -> {}).stream();
    return Stream.concat(inFiles, ofHost(home).stream()).map(Located::text).toList();
  }

  /** Adds the routes that have no process file. */
  static void enrol(Settings settings, Roster roster, Problems problems) {
    Map<String, Place> seen = new HashMap<>();
    Placeholders placeholders = new Placeholders(settings.sources(), null);
    // Camel resolves these placeholders, and reports what they lack. This only learns their
    // secrets.
    Substitution secrets = new Substitution(placeholders, new Problems());
    for (Located written : inFiles(settings.home(), problems, secrets::in)) {
      Located id =
          new Located(
              placeholders.resolve(written, problems).orElse(written.text()), written.place());
      Place first = seen.putIfAbsent(id.text(), id.place());
      if (first != null) {
        problems.add(id.place(), "there is a route \"%s\" already, at %s".formatted(id, first));
      } else if (roster.find(id.text()).filter(file -> mayTune(file, id)).isEmpty()) {
        roster.add(Candidate.implied(id, KIND));
      }
    }
    ofHost(settings.home()).stream()
        .filter(id -> roster.find(id.text()).isEmpty())
        .forEach(id -> roster.add(Candidate.implied(id, KIND)));
  }

  private static boolean mayTune(Candidate file, Located route) {
    return file.name().equals(route.text()) && file.kind().orElse(KIND).equalsIgnoreCase(KIND);
  }

  private static List<Located> inFiles(Home home, Problems problems, Consumer<Node> reader) {
    List<Located> ids = new ArrayList<>();
    for (Path path : ProcessFolder.files(home, home.routes(), problems)) {
      Node root =
          TextFile.read(home, path, problems)
              .flatMap(it -> YamlFile.parse(it, problems, MOST_LEVELS))
              .orElse(null);
      if (root instanceof Node.Sequence items) {
        reader.accept(items);
        addIds(path, items, ids);
      } else if (root instanceof Node.Mapping keys) {
        problems.add(
            keys.place(), "a file of routes is a list, whose items start with \"- route:\"");
      }
    }
    return ids;
  }

  private static void addIds(Path file, Node.Sequence items, List<Located> ids) {
    int unnamed = 0;
    for (Node item : items.items()) {
      Optional<Node> id = at(item, "route", "id").or(() -> at(item, "templatedRoute", "routeId"));
      if (id.orElse(null) instanceof Node.Scalar text) {
        ids.add(new Located(text.text(), text.place()));
      } else if (Stream.of("route", "from", "templatedRoute")
          .anyMatch(key -> at(item, key).isPresent())) {
        ids.add(new Located(nameOf(file, ++unnamed), item.place()));
      }
    }
  }

  private static Optional<Node> at(Node start, String... keys) {
    Optional<Node> node = Optional.of(start);
    for (String key : keys) {
      node = node.flatMap(it -> it instanceof Node.Mapping map ? map.get(key) : Optional.empty());
    }
    return node;
  }

  public static List<String> hostsRoutes(Home home) {
    return ofHost(home).stream().map(Located::text).toList();
  }

  private static List<Located> ofHost(Home home) {
    Place place = new Place(home.nameOf(home.hostsRoutes()), 0, 0);
    try {
      return Files.notExists(home.hostsRoutes())
          ? List.of()
          : Files.readAllLines(home.hostsRoutes()).stream()
              .filter(line -> !line.isBlank())
              .map(line -> new Located(line, place))
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Lets the commands know a host's routes, whose code they never see. */
  public static void noteHostsRoutes(Home home, Collection<String> ids) throws IOException {
    Path note = home.hostsRoutes();
    Path next = Files.createDirectories(note.getParent()).resolve("." + UUID.randomUUID());
    Files.write(next, ids);
    Files.move(next, note, StandardCopyOption.ATOMIC_MOVE);
  }
}
