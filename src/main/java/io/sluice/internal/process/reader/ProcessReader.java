package io.sluice.internal.process.reader;

import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.file.YamlFingerprint;
import io.sluice.internal.process.file.YamlNode;
import io.sluice.internal.process.file.YamlNode.Mapping;
import io.sluice.internal.process.key.ReadContext;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.NearestName;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.settings.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the keys of every kind, and hands the rest to the kind's own reader. */
public final class ProcessReader {
  private final List<DefinitionReader> readers;
  private final ProcessIndex roster;
  private final Settings settings;
  private final Problems problems;

  public ProcessReader(
      List<DefinitionReader> readers, ProcessIndex roster, Settings settings, Problems problems) {
    this.readers = List.copyOf(readers);
    this.roster = roster;
    this.settings = settings;
    this.problems = problems;
  }

  public Optional<ProcessDefinition> read(DiscoveredProcess candidate) {
    Mapping content = candidate.content();
    if (content == null) {
      return Optional.empty();
    }
    ReadContext reading = new ReadContext(candidate, roster, settings, problems);
    Section section = reading.open("a process", content);
    // Without a kind there is no telling which keys are unknown, so reading ends here.
    return readerOf(section, content)
        .flatMap(
            reader -> {
              ProcessBasics basics =
                  basics(candidate, reader.kind(), section, YamlFingerprint.of(content));
              Optional<ProcessDefinition> definition = reader.read(basics, section);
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
        .map(YamlNode.Member::key)
        .filter(key -> NearestName.to(key.text(), kind).isPresent())
        .findFirst()
        .ifPresentOrElse(
            key -> problems.unknown(key.place(), "key", key.text(), kind),
            () ->
                problems.add(content.place(), "a process needs \"kind\", such as \"kind: load\""));
  }

  private static ProcessBasics basics(
      DiscoveredProcess candidate, String kind, Section section, String print) {
    // These two made the candidate. Asking for them offers them for a misspelt key.
    section.get("enabled");
    section.get("parameters");
    Set<String> seen = new HashSet<>();
    return new ProcessBasics(
        candidate.name(),
        kind,
        candidate.place(),
        section
            .get("formerly")
            .located(old -> ProcessIndex.checkedName(candidate.inSet(old)))
            .orElse(null),
        section.get("after").processes().stream().filter(name -> seen.add(name.text())).toList(),
        ScheduleReader.read(section).orElse(null),
        print);
  }
}
