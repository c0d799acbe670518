package io.sluice.internal.load.survey;

import io.sluice.internal.support.ScratchFile;
import java.util.Objects;

/**
 * Which records are held for the sake of others: the rest of a group, and the descendants of a row.
 * It spreads from the faulty records only, so sound rows that wait just for each other all pass.
 */
final class GroupHolds {
  private final SurveyedRows facts;
  private final ScratchFile.Texts members;
  private final ScratchFile.Texts offered;
  private final ScratchFile.Texts children;
  private final ScratchFile.Texts held;
  private final ScratchFile.Texts heldGroups;
  private final ScratchFile.Texts heldParents;
  private final ScratchFile.Texts unspread;

  GroupHolds(SurveyedRows facts, ScratchFile scratch) {
    this.facts = facts;
    members = scratch.newMap();
    offered = scratch.newMap();
    children = scratch.newMap();
    held = scratch.newMap();
    heldGroups = scratch.newMap();
    heldParents = scratch.newMap();
    unspread = scratch.newMap();
  }

  /** To be called for every fact, and only then {@link #linkToParents}. */
  void enrol(String id, SurveyedRow fact) {
    if (!fact.group().isEmpty()) {
      members.add(fact.group() + SurveyedRow.SEPARATOR + id);
    }
    fact.offers().stream().filter(link -> !link.isEmpty()).forEach(offered::add);
    if (!fact.sound() || fact.contested()) {
      hold(id);
    }
  }

  void linkToParents(String id, SurveyedRow fact) {
    for (SurveyedRow.Need need : fact.needs()) {
      if (offered.has(need.link())) {
        children.add(need.link() + SurveyedRow.SEPARATOR + id);
      } else if (!isMet(need)) {
        hold(id);
      }
    }
  }

  /** Tells whether the record was not held before. */
  boolean hold(String id) {
    return held.add(id) && unspread.add(id);
  }

  void holdGroup(String group) {
    if (heldGroups.add(group)) {
      holdAll(members, group);
    }
  }

  void spread() {
    for (String id = unspread.poll(); id != null; id = unspread.poll()) {
      SurveyedRow fact = Objects.requireNonNull(facts.get(id));
      if (!fact.group().isEmpty()) {
        holdGroup(fact.group());
      }
      for (String link : fact.offers()) {
        if (!link.isEmpty() && heldParents.add(link)) {
          holdAll(children, link);
        }
      }
    }
  }

  private void holdAll(ScratchFile.Texts relation, String owner) {
    String prefix = owner + SurveyedRow.SEPARATOR;
    relation.forEach(prefix, (pair, none) -> hold(pair.substring(prefix.length())));
  }

  boolean isHeld(String id) {
    return held.has(id);
  }

  boolean isGroupHeld(String group) {
    return heldGroups.has(group);
  }

  /** A parent among these records counts before a stored one, since it is the newer version. */
  boolean isMet(SurveyedRow.Need need) {
    return need.link().isEmpty()
        || (offered.has(need.link()) ? !heldParents.has(need.link()) : need.stored());
  }
}
