package io.sluice.internal.process;

import io.sluice.internal.process.Node.Mapping;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the keys of every kind, and hands the rest to the kind's own reader. */
final class ProcessReader {
  private final List<DefinitionReader> readers;
  private final Roster roster;
  private final Settings settings;
  private final Problems problems;

  ProcessReader(
      List<DefinitionReader> readers, Roster roster, Settings settings, Problems problems) {
    this.readers = List.copyOf(readers);
    this.roster = roster;
    this.settings = settings;
    this.problems = problems;
  }

  Optional<Definition> read(Candidate candidate) {
    Mapping content = candidate.content();
    if (content == null) {
      return Optional.empty();
    }
    Reading reading = new Reading(candidate, roster, settings, problems);
    Section section = reading.open("a process", content);
    // Without a kind there is no telling which keys are unknown, so reading ends here.
    return readerOf(section, content)
        .flatMap(
            reader -> {
              Basics basics = basics(candidate, reader.kind(), section, Fingerprint.of(content));
              Optional<Definition> definition = reader.read(basics, section);
              reading.finish();
              return definition;
            });
  }

  private Optional<DefinitionReader> readerOf(Section section, Mapping content) {
    Value kind = section.get("kind");
    if (!kind.isPresent()) {
      reportMissingKind(content);
    }
    return kind.oneOf(readers.stream().map(DefinitionReader::kind).toArray(String[]::new))
        .flatMap(name -> readers.stream().filter(each -> each.kind().equals(name)).findFirst());
  }

  private void reportMissingKind(Mapping content) {
    List<String> kind = List.of("kind");
    content.members().stream()
        .map(Node.Member::key)
        .filter(key -> Nearest.to(key.text(), kind).isPresent())
        .findFirst()
        .ifPresentOrElse(
            key -> problems.unknown(key.place(), "key", key.text(), kind),
            () ->
                problems.add(content.place(), "a process needs \"kind\", such as \"kind: load\""));
  }

  private static Basics basics(Candidate candidate, String kind, Section section, String print) {
    // These two made the candidate. Asking for them offers them for a misspelt key.
    section.get("enabled");
    section.get("parameters");
    Set<String> seen = new HashSet<>();
    return new Basics(
        candidate.name(),
        kind,
        candidate.place(),
        section
            .get("formerly")
            .located(old -> Roster.checkedName(candidate.inSet(old)))
            .orElse(null),
        section.get("after").processes().stream().filter(name -> seen.add(name.text())).toList(),
        ScheduleReader.read(section).orElse(null),
        print);
  }
}
