package io.sluice.internal.process.reader;

import io.sluice.internal.process.file.ConfigFile;
import io.sluice.internal.process.file.YamlFile;
import io.sluice.internal.process.file.YamlNode;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.process.settings.Placeholders;
import io.sluice.internal.process.settings.Settings;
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
 * Finds the names of the user's routes without starting Camel: those in {@code routes}, and those
 * that a host application has had guarded. Each is a process, with or without a process file.
 */
public final class RouteFolder {
  public static final String KIND = "route";

  /** Each step that nests others takes three to five levels of YAML. */
  private static final int MOST_LEVELS = 800;

  private RouteFolder() {}

  /** Sluice's own templates lie in a folder below, and are not among them. */
  public static List<Path> files(Home home) {
    return YamlFolder.files(home, home.routes(), new Problems());
  }

  /** The name of a route that has no id: that of its file, with a number from the second on. */
  public static String nameOf(Path file, int number) {
    return YamlFolder.stemOf(file) + (number > 1 ? "-" + number : "");
  }

  static List<String> names(Home home) {
    Stream<Located> inFiles = inFiles(home, new Problems(), any -> {}).stream();
    return Stream.concat(inFiles, ofHost(home).stream()).map(Located::text).toList();
  }

  /** Adds the routes that have no process file. */
  static void discover(Settings settings, ProcessIndex index, Problems problems) {
    Map<String, Place> seen = new HashMap<>();
    Placeholders placeholders = settings.placeholders(null);
    // Camel resolves these placeholders, and reports what they lack. This only learns their
    // secrets.
    PlaceholderSubstitution secrets = new PlaceholderSubstitution(placeholders, new Problems());
    for (Located written : inFiles(settings.home(), problems, secrets::in)) {
      Located id =
          new Located(
              placeholders.resolve(written, problems).orElse(written.text()), written.place());
      Place first = seen.putIfAbsent(id.text(), id.place());
      if (first != null) {
        problems.add(id.place(), "there is a route \"%s\" already, at %s".formatted(id, first));
      } else if (index.find(id.text()).filter(file -> mayBelongTo(file, id)).isEmpty()) {
        index.add(DiscoveredProcess.implied(id, KIND));
      }
    }
    ofHost(settings.home()).stream()
        .filter(id -> index.find(id.text()).isEmpty())
        .forEach(id -> index.add(DiscoveredProcess.implied(id, KIND)));
  }

  private static boolean mayBelongTo(DiscoveredProcess file, Located route) {
    return file.name().equals(route.text()) && file.kind().orElse(KIND).equalsIgnoreCase(KIND);
  }

  private static List<Located> inFiles(Home home, Problems problems, Consumer<YamlNode> reader) {
    List<Located> ids = new ArrayList<>();
    for (Path path : YamlFolder.files(home, home.routes(), problems)) {
      YamlNode root =
          ConfigFile.read(home.nameOf(path), path, problems)
              .flatMap(it -> YamlFile.parse(it, problems, MOST_LEVELS))
              .orElse(null);
      if (root instanceof YamlNode.Sequence items) {
        reader.accept(items);
        addIds(path, items, ids);
      } else if (root instanceof YamlNode.Mapping keys) {
        problems.add(
            keys.place(), "a file of routes is a list, whose items start with \"- route:\"");
      }
    }
    return ids;
  }

  private static void addIds(Path file, YamlNode.Sequence items, List<Located> ids) {
    int unnamed = 0;
    for (YamlNode item : items.items()) {
      Optional<YamlNode> id =
          at(item, "route", "id").or(() -> at(item, "templatedRoute", "routeId"));
      if (id.orElse(null) instanceof YamlNode.Scalar text) {
        ids.add(new Located(text.text(), text.place()));
      } else if (Stream.of("route", "from", "templatedRoute")
          .anyMatch(key -> at(item, key).isPresent())) {
        ids.add(new Located(nameOf(file, ++unnamed), item.place()));
      }
    }
  }

  private static Optional<YamlNode> at(YamlNode start, String... keys) {
    Optional<YamlNode> node = Optional.of(start);
    for (String key : keys) {
      node =
          node.flatMap(it -> it instanceof YamlNode.Mapping map ? map.get(key) : Optional.empty());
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

  /**
   * Writes the names of a host application's routes into the home, since commands cannot see its
   * code.
   */
  public static void noteHostsRoutes(Home home, Collection<String> ids) throws IOException {
    Path note = home.hostsRoutes();
    Path next = Files.createDirectories(note.getParent()).resolve("." + UUID.randomUUID());
    Files.write(next, ids);
    Files.move(next, note, StandardCopyOption.ATOMIC_MOVE);
  }
}
