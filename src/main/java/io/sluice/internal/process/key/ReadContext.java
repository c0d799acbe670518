package io.sluice.internal.process.key;

import io.sluice.internal.process.file.YamlNode.Mapping;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.reader.DiscoveredProcess;
import io.sluice.internal.process.reader.ProcessIndex;
import io.sluice.internal.process.settings.MachineZone;
import io.sluice.internal.process.settings.Settings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** What the sections and values of one process share while it is read. */
public final class ReadContext {
  private final DiscoveredProcess candidate;
  private final ProcessIndex roster;
  private final Settings settings;
  private final Problems problems;
  private final List<Section> opened = new ArrayList<>();
  private ZoneId zone = MachineZone.get();

  public ReadContext(
      DiscoveredProcess candidate, ProcessIndex roster, Settings settings, Problems problems) {
    this.candidate = candidate;
    this.roster = roster;
    this.settings = settings;
    this.problems = problems;
  }

  public Section open(String label, Mapping mapping) {
    Section section = new Section(label, mapping, this);
    opened.add(section);
    return section;
  }

  /** Reports the keys that nobody asked for, and those that were missed. */
  public void finish() {
    opened.forEach(Section::finish);
  }

  DiscoveredProcess candidate() {
    return candidate;
  }

  ProcessIndex roster() {
    return roster;
  }

  Settings settings() {
    return settings;
  }

  Problems problems() {
    return problems;
  }

  ZoneId zone() {
    return zone;
  }

  void zone(ZoneId given) {
    zone = given;
  }
}
