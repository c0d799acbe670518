package io.sluice.run;

import io.sluice.process.Definition;
import io.sluice.process.FileIntake;
import io.sluice.process.Processes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a file in the inbox is, by its name alone. */
public final class InboxNames {
  private static final List<String> TEMPORARY =
      List.of(".part", ".partial", ".filepart", ".tmp", ".crdownload", "~", Shelf.REASON_SUFFIX);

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
    for (Definition definition : processes.all()) {
      definition.intakes().forEach(intake -> intakes.add(new Data(definition.name(), intake)));
    }
  }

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
      return takers.get(0);
    }
    return new Stray(
        takers.isEmpty()
            ? "no process's file.match fits it"
            : "it fits the file.match of "
                + String.join(" and ", takers.stream().map(Data::process).toList()));
  }

  private Meaning meaningOfOk(String name) {
    String stem = name.substring(0, name.length() - OkFile.SUFFIX.length());
    if (name.endsWith(OkFile.SUFFIX) && processes.find(stem).isPresent()) {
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
