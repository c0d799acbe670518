package io.sluice.internal.load.survey;

import io.sluice.internal.support.ScratchFile;
import java.util.Objects;

/**
 * Finds the rows that are held because of others: the rest of a group, and the descendants of a
 * row. It starts from the faulty rows only, so sound rows that wait just for each other all pass.
 */
final class GroupHolds {
  private final SurveyedRows surveyed;
  private final ScratchFile.Texts members;
  private final ScratchFile.Texts offered;
  private final ScratchFile.Texts children;
  private final ScratchFile.Texts held;
  private final ScratchFile.Texts heldGroups;
  private final ScratchFile.Texts heldParents;
  private final ScratchFile.Texts unvisited;

  GroupHolds(SurveyedRows surveyed, ScratchFile scratch) {
    this.surveyed = surveyed;
    members = scratch.newMap();
    offered = scratch.newMap();
    children = scratch.newMap();
    held = scratch.newMap();
    heldGroups = scratch.newMap();
    heldParents = scratch.newMap();
    unvisited = scratch.newMap();
  }

  /** To be called for every row, and only then {@link #linkToParents}. */
  void add(String id, SurveyedRow row) {
    if (!row.group().isEmpty()) {
      members.add(row.group() + SurveyedRow.SEPARATOR + id);
    }
    row.offers().stream().filter(link -> !link.isEmpty()).forEach(offered::add);
    if (row.deletes()) {
      // A parent that is being deleted fails its children, as one that is held does.
      row.offers().stream().filter(link -> !link.isEmpty()).forEach(heldParents::add);
    }
    if (!row.sound() || row.contested()) {
      hold(id);
    }
  }

  void linkToParents(String id, SurveyedRow row) {
    for (SurveyedRow.Need need : row.needs()) {
      if (offered.has(need.link()) && !heldParents.has(need.link())) {
        children.add(need.link() + SurveyedRow.SEPARATOR + id);
      } else if (!isMet(need)) {
        hold(id);
      }
    }
  }

  /** Tells whether the record was not held before. */
  boolean hold(String id) {
    return held.add(id) && unvisited.add(id);
  }

  void holdGroup(String group) {
    if (heldGroups.add(group)) {
      holdAll(members, group);
    }
  }

  void propagate() {
    for (String id = unvisited.poll(); id != null; id = unvisited.poll()) {
      SurveyedRow row = Objects.requireNonNull(surveyed.get(id));
      if (!row.group().isEmpty()) {
        holdGroup(row.group());
      }
      for (String link : row.offers()) {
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
