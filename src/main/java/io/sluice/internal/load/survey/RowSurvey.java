package io.sluice.internal.load.survey;

import io.sluice.internal.load.row.LoadErrors;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RecordGroup;
import io.sluice.internal.rule.SelfParentRule;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the rows of a delivery, or the held rows, mean for each other: groups, duplicates
 * and parents in the same table. One pass gathers this, and the next applies it.
 */
public final class RowSurvey {
  private final LoadPlan plan;
  private final boolean ofDelivery;
  private final SurveyedRows surveyed;
  private final GroupHolds holds;
  private final KeptRows keptRows;
  private final ScratchFile.Texts groupSizes;
  private final ScratchFile.Texts absentFromGroup;
  private final ScratchFile.Texts passedOver;
  private final ScratchFile.Texts declined;
  private final ScratchFile.Texts changedGroups;
  private final LateErrors lateErrors;
  private boolean anyDiscarded;
  private boolean failedLate;
  private boolean contests;

  public RowSurvey(LoadPlan plan, boolean ofDelivery, ScratchFile scratch) {
    this.plan = plan;
    this.ofDelivery = ofDelivery;
    surveyed = new SurveyedRows(plan, ofDelivery, scratch);
    holds = new GroupHolds(surveyed, scratch);
    keptRows = new KeptRows(plan, scratch);
    groupSizes = scratch.newMap();
    absentFromGroup = scratch.newMap();
    passedOver = scratch.newMap();
    declined = scratch.newMap();
    changedGroups = scratch.newMap();
    lateErrors = new LateErrors(plan, scratch);
  }

  public void note(List<LoadRow> chunk) {
    for (LoadRow candidate : chunk) {
      if (ofDelivery) {
        requireGroup(candidate);
      } else {
        countAsPresent(candidate);
      }
      keptRows.note(candidate);
      if (needsEachRow()) {
        remember(candidate);
      }
    }
  }

  private void remember(LoadRow candidate) {
    if (candidate.fate != LoadRow.Fate.OPEN) {
      passedOver.put(Long.toString(candidate.position), candidate.fate.name());
      return;
    }
    surveyed.add(candidate);
    anyDiscarded |= candidate.isDiscarded();
    if (plan.definition().holdsDuplicates() && candidate.isDiscarded()) {
      declined.add(Long.toString(candidate.requireRecord().id()));
    }
  }

  /** All that a plain snapshot with a key needs to know is its keys. */
  private boolean needsEachRow() {
    return plan.picksWinners() || !plan.hasKey();
  }

  private void requireGroup(LoadRow candidate) {
    if (!candidate.deletes && !candidate.row.has(plan.together())) {
      List<RecordError> errors = candidate.row.errors();
      throw RunException.rejected(
          "line %d: its group (%s) cannot be read, so any group might lack it: %s"
              .formatted(
                  candidate.line,
                  plan.columns().place(plan.together()),
                  errors.isEmpty()
                      ? "a value is missing"
                      : String.join("; ", errors.stream().map(RecordError::message).toList())));
    }
  }

  private void countAsPresent(LoadRow candidate) {
    String group = surveyed.groupOf(candidate);
    RecordGroup held = candidate.requireRecord().data().group();
    if (held != null && !group.isEmpty()) {
      absentFromGroup.increase(group, absentFromGroup.has(group) ? -1 : held.size() - 1);
    }
  }

  /** To be called once every record has been noted. */
  public void conclude() {
    surveyed.forEach(
        (id, noted) -> {
          holds.add(id, noted);
          contests |= noted.contested();
          if (!noted.group().isEmpty()) {
            groupSizes.increase(noted.group(), 1);
          }
        });
    if (!plan.rules().ownParents().isEmpty()) {
      surveyed.forEach(holds::linkToParents);
    }
    if (anyDiscarded && plan.isGrouped()) {
      keepDiscardsOut();
    }
    absentFromGroup.forEach(
        "",
        (group, absent) -> {
          if (!absent.equals("0")) {
            holds.holdGroup(group);
          }
        });
    holds.propagate();
  }

  /** A discarded row is missing from its group, unless that has come with other rows or values. */
  private void keepDiscardsOut() {
    surveyed.forEach(
        (id, noted) -> {
          if (noted.heldWith() != groupSizes.count(noted.group())) {
            changedGroups.add(noted.group());
          }
        });
    surveyed.forEach(
        (id, noted) -> {
          if (noted.discarded() && !changedGroups.has(noted.group())) {
            absentFromGroup.increase(noted.group(), 1);
          }
        });
  }

  /** Gives the rows of the second pass the errors and fates that follow from the other rows. */
  public void apply(List<LoadRow> chunk) {
    if (!needsEachRow()) {
      return;
    }
    for (LoadRow candidate : chunk) {
      // The later pass sees what it has written itself, so the survey's finding counts.
      String fate = passedOver.isEmpty() ? null : passedOver.get(Long.toString(candidate.position));
      candidate.fate = fate == null ? LoadRow.Fate.OPEN : LoadRow.Fate.valueOf(fate);
      if (fate != null) {
        continue;
      }
      String id = surveyed.idOf(candidate);
      if (id != null) {
        apply(candidate, Objects.requireNonNull(surveyed.get(id)));
      } else if (surveyed.isReplaced(candidate)) {
        candidate.fate =
            isDeclined(candidate.match.record()) ? LoadRow.Fate.SETTLED : LoadRow.Fate.REPLACED;
      } else {
        throw RunException.failed(
            "line "
                + candidate.line
                + " came out differently when it was read again, since a table changed meanwhile");
      }
    }
  }

  /** Whether it is a duplicate that an operator discarded, and that the delivery has again. */
  private boolean isDeclined(@Nullable HeldRecord record) {
    return record != null && declined.has(Long.toString(record.id()));
  }

  private void apply(LoadRow candidate, SurveyedRow noted) {
    if (!noted.contested()) {
      candidate.match = candidate.match.withCrowdRead();
    }
    if (!candidate.match.rivals().isEmpty()) {
      candidate.match =
          candidate.match.withRivals(
              candidate.match.rivals().stream().filter(rival -> !isDeclined(rival)).toList());
    }
    Row row = candidate.row;
    List<SelfParentRule> parents = plan.rules().ownParents();
    for (int i = 0; i < parents.size(); i++) {
      parents.get(i).withdrawError(row);
      if (!holds.isMet(noted.needs().get(i)) && parents.get(i).neededBy(row) != null) {
        parents.get(i).fail(row);
      }
    }
    if (noted.contested()) {
      row.fail(LoadErrors.deliveredTwice(plan, row));
      candidate.match = candidate.match.sparingAll();
    }
    lateErrors.restore(candidate);
    if (holds.isGroupHeld(noted.group())) {
      candidate.group = new RecordGroup(noted.group(), groupSizes.count(noted.group()));
      if (row.isSound()) {
        row.fail(LoadErrors.siblingHeld(plan, row, absentFromGroup.count(noted.group()) != 0));
      }
    }
  }

  /**
   * Learns of records that the survey took for sound and that have failed after all, as when the
   * database refuses one. What was written on that belief has to be undone.
   */
  public void review(List<LoadRow> chunk) {
    for (LoadRow candidate : chunk) {
      boolean failed = candidate.fate == LoadRow.Fate.OPEN && !candidate.row.isSound();
      String id = failed && (plan.linksRows() || !plan.hasKey()) ? surveyed.idOf(candidate) : null;
      if (id != null && holds.hold(id)) {
        failedLate = true;
        lateErrors.remember(candidate);
      }
    }
  }

  /** Whether the pass just made has to be made again. If so, the survey is ready for that. */
  public boolean mustStartOver() {
    boolean again = failedLate;
    failedLate = false;
    holds.propagate();
    return again;
  }

  /** What the records cover, whether or not they load. */
  public KeptRows keptRows() {
    return keptRows;
  }

  /** Visits the identity of each row that will load. */
  public void forEachLoading(Consumer<String> visitor) {
    surveyed.forEach(
        (id, noted) -> {
          if (!holds.isHeld(id)) {
            visitor.accept(noted.identity());
          }
        });
  }

  /** A record that was held before its process had groups is in none. */
  public boolean isInGroup(LoadRow candidate) {
    return !surveyed.groupOf(candidate).isEmpty();
  }

  /** Whether the delivery has a group. */
  public boolean hasGroup(String group) {
    return groupSizes.has(group);
  }

  public boolean hasContestedKeys() {
    return contests;
  }

  public boolean isContested(String slot) {
    SurveyedRow noted = surveyed.get(slot);
    return noted != null && noted.contested();
  }
}
