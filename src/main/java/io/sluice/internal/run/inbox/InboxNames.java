package io.sluice.internal.run.inbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.sluice.internal.process.FileIntake;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.run.delivery.ArchivePlace;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a file in the inbox is, without opening it. */
public final class InboxNames {
  private static final List<String> TEMPORARY =
      List.of(
          ".part", ".partial", ".filepart", ".tmp", ".crdownload", "~", ArchivePlace.REASON_SUFFIX);

  private static final char UNDECODABLE = 0xFFFD;

  private final Processes processes;
  private final List<Data> intakes = new ArrayList<>();

  /** What a name means. */
  public sealed interface Meaning {}

  /** The ok file of a process. */
  public record Ok(String process) implements Meaning {}

  /** A delivery for a process. */
  public record Data(String process, FileIntake intake) implements Meaning {}

  /** A marker, or a file that is still someone else's. */
  public record Passing() implements Meaning {}

  /** A file that no process takes, and why. */
  public record Stray(String reason) implements Meaning {}

  public InboxNames(Processes processes) {
    this.processes = processes;
    for (ProcessDefinition definition : processes.all()) {
      definition.intakes().forEach(intake -> intakes.add(new Data(definition.name(), intake)));
    }
  }

  /** Refuses what is no plain file, and one that Java could not open again by its name. */
  public Meaning meaningOf(File file) {
    return meaningOf(file, meaningOf(file.getName()));
  }

  /** The same, given what its name means. */
  Meaning meaningOf(File file, Meaning meaning) {
    if (meaning instanceof Passing || meaning instanceof Stray) {
      return meaning;
    }
    if (file.getName().indexOf(UNDECODABLE) >= 0 && !file.exists()) {
      return new Stray("its name is not valid in this machine's character set; rename it");
    }
    Path path = file.toPath();
    if (Files.isRegularFile(path, NOFOLLOW_LINKS) || Files.notExists(path, NOFOLLOW_LINKS)) {
      return meaning;
    }
    // A link would let a sender have any file of this machine read, and a pipe may never end.
    return new Stray(
        Files.isSymbolicLink(path) ? "it is a link, and not followed" : "it is no plain file");
  }

  /** By the name alone. */
  public Meaning meaningOf(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (name.startsWith(".")
        || name.startsWith("~$")
        || TEMPORARY.stream().anyMatch(lower::endsWith)) {
      return new Passing();
    }
    if (lower.endsWith(OkFile.SUFFIX)) {
      return meaningOfOk(name);
    }
    if (isMarker(name)) {
      return new Passing();
    }
    List<Data> takers = takersOf(name).toList();
    if (takers.size() == 1) {
      return unlessMarkedByOkFile(takers.get(0), name);
    }
    return new Stray(
        takers.isEmpty()
            ? "no process's file.match fits it"
            : "it fits the file.match of "
                + String.join(" and ", takers.stream().map(Data::process).toList()));
  }

  /** Sluice writes such a file itself, which would vouch for data that is half written. */
  private Meaning unlessMarkedByOkFile(Data data, String name) {
    String marker = data.intake().markerOf(name).orElse("");
    return isOkFile(marker)
        ? new Stray("its marker would be " + marker + ", which is the ok file of a process")
        : data;
  }

  private boolean isOkFile(String name) {
    return name.endsWith(OkFile.SUFFIX) && processes.find(stemOf(name)).isPresent();
  }

  private static String stemOf(String okFile) {
    return okFile.substring(0, okFile.length() - OkFile.SUFFIX.length());
  }

  private Meaning meaningOfOk(String name) {
    String stem = stemOf(name);
    if (isOkFile(name)) {
      return new Ok(stem);
    }
    boolean marks = isMarker(name) || takersOf(stem).findAny().isPresent();
    return marks ? new Passing() : new Stray("no enabled process is called " + stem);
  }

  private boolean isMarker(String name) {
    return intakes.stream().anyMatch(data -> data.intake().isMarker(name));
  }

  private Stream<Data> takersOf(String name) {
    return intakes.stream().filter(data -> data.intake().matches(name));
  }

  /** The marker that a data file waits for. */
  Optional<String> markerOf(String name) {
    return meaningOf(name) instanceof Data data ? data.intake().markerOf(name) : Optional.empty();
  }
}
