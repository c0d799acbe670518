package io.sluice.internal.process;

import io.sluice.internal.process.Node.Mapping;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** What the sections and values of one process share while it is read. */
final class Reading {
  private final Candidate candidate;
  private final Roster roster;
  private final Settings settings;
  private final Problems problems;
  private final List<Section> opened = new ArrayList<>();
  private ZoneId zone = MachineZone.get();

  Reading(Candidate candidate, Roster roster, Settings settings, Problems problems) {
    this.candidate = candidate;
    this.roster = roster;
    this.settings = settings;
    this.problems = problems;
  }

  Section open(String label, Mapping mapping) {
    Section section = new Section(label, mapping, this);
    opened.add(section);
    return section;
  }

  /** Reports the keys that nobody asked for, and those that were missed. */
  void finish() {
    opened.forEach(Section::finish);
  }

  Candidate candidate() {
    return candidate;
  }

  Roster roster() {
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
