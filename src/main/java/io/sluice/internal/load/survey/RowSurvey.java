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
 * What follows for each record from all the others: of a delivery, or of those that are held. It is
 * gathered in one pass and applied in the next.
 */
public final class RowSurvey {
  private final LoadPlan plan;
  private final boolean ofDelivery;
  private final SurveyedRows facts;
  private final GroupHolds contagion;
  private final KeptRows extent;
  private final ScratchFile.Texts groupSizes;
  private final ScratchFile.Texts absentFromGroup;
  private final ScratchFile.Texts passedOver;
  private final ScratchFile.Texts declined;
  private final ScratchFile.Texts changedGroups;
  private final LateErrors lateErrors;
  private boolean anyDiscarded;
  private boolean overtaken;
  private boolean contests;

  public RowSurvey(LoadPlan plan, boolean ofDelivery, ScratchFile scratch) {
    this.plan = plan;
    this.ofDelivery = ofDelivery;
    facts = new SurveyedRows(plan, ofDelivery, scratch);
    contagion = new GroupHolds(facts, scratch);
    extent = new KeptRows(plan, scratch);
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
      extent.note(candidate);
      if (needsFacts()) {
        remember(candidate);
      }
    }
  }

  private void remember(LoadRow candidate) {
    if (candidate.fate != LoadRow.Fate.OPEN) {
      passedOver.put(Long.toString(candidate.position), candidate.fate.name());
      return;
    }
    facts.add(candidate);
    anyDiscarded |= candidate.isDiscarded();
    if (plan.definition().holdsDuplicates() && candidate.isDiscarded()) {
      declined.add(Long.toString(candidate.requireRecord().id()));
    }
  }

  /** All that a plain snapshot with a key needs to know is its keys. */
  private boolean needsFacts() {
    return plan.picksWinners() || !plan.hasKey();
  }

  private void requireGroup(LoadRow candidate) {
    if (!candidate.row.has(plan.together())) {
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
    String group = facts.groupOf(candidate);
    RecordGroup held = candidate.requireRecord().holding().group();
    if (held != null && !group.isEmpty()) {
      absentFromGroup.increase(group, absentFromGroup.has(group) ? -1 : held.size() - 1);
    }
  }

  /** To be called once every record has been noted. */
  public void conclude() {
    facts.forEach(
        (id, fact) -> {
          contagion.enrol(id, fact);
          contests |= fact.contested();
          if (!fact.group().isEmpty()) {
            groupSizes.increase(fact.group(), 1);
          }
        });
    if (!plan.rules().ownParents().isEmpty()) {
      facts.forEach(contagion::linkToParents);
    }
    if (anyDiscarded && plan.isGrouped()) {
      keepDiscardsOut();
    }
    absentFromGroup.forEach(
        "",
        (group, absent) -> {
          if (!absent.equals("0")) {
            contagion.holdGroup(group);
          }
        });
    contagion.spread();
  }

  /** A discarded row is missing from its group, unless that has come with other rows or values. */
  private void keepDiscardsOut() {
    facts.forEach(
        (id, fact) -> {
          if (fact.heldWith() != groupSizes.count(fact.group())) {
            changedGroups.add(fact.group());
          }
        });
    facts.forEach(
        (id, fact) -> {
          if (fact.discarded() && !changedGroups.has(fact.group())) {
            absentFromGroup.increase(fact.group(), 1);
          }
        });
  }

  /** Gives the records of a later pass what they owe to the others. */
  public void apply(List<LoadRow> chunk) {
    if (!needsFacts()) {
      return;
    }
    for (LoadRow candidate : chunk) {
      // The later pass sees what it has written itself, so the survey's finding counts.
      String fate = passedOver.isEmpty() ? null : passedOver.get(Long.toString(candidate.position));
      candidate.fate = fate == null ? LoadRow.Fate.OPEN : LoadRow.Fate.valueOf(fate);
      if (fate != null) {
        continue;
      }
      String id = facts.idOf(candidate);
      if (id != null) {
        apply(candidate, Objects.requireNonNull(facts.get(id)));
      } else if (facts.isOutvoted(candidate)) {
        candidate.fate =
            isDeclined(candidate.match.record()) ? LoadRow.Fate.SETTLED : LoadRow.Fate.OUTVOTED;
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

  private void apply(LoadRow candidate, SurveyedRow fact) {
    if (!fact.contested()) {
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
      parents.get(i).pardon(row);
      if (!contagion.isMet(fact.needs().get(i)) && parents.get(i).neededBy(row) != null) {
        parents.get(i).fail(row);
      }
    }
    if (fact.contested()) {
      row.fail(LoadErrors.deliveredTwice(plan, row));
      candidate.match = candidate.match.sparingAll();
    }
    lateErrors.restore(candidate);
    if (contagion.isGroupHeld(fact.group())) {
      candidate.group = new RecordGroup(fact.group(), groupSizes.count(fact.group()));
      if (row.isSound()) {
        row.fail(LoadErrors.siblingHeld(plan, row, absentFromGroup.count(fact.group()) != 0));
      }
    }
  }

  /**
   * Learns of records that the survey took for sound and that have failed after all, as when the
   * database refuses one. What was published on that belief has to be undone.
   */
  public void review(List<LoadRow> chunk) {
    for (LoadRow candidate : chunk) {
      boolean failed = candidate.fate == LoadRow.Fate.OPEN && !candidate.row.isSound();
      String id = failed && (plan.linksRows() || !plan.hasKey()) ? facts.idOf(candidate) : null;
      if (id != null && contagion.hold(id)) {
        overtaken = true;
        lateErrors.remember(candidate);
      }
    }
  }

  /** Whether the pass just made has to be made again. If so, the survey is ready for that. */
  public boolean isOvertaken() {
    boolean again = overtaken;
    overtaken = false;
    contagion.spread();
    return again;
  }

  /** What the records cover, whether or not they load. */
  public KeptRows extent() {
    return extent;
  }

  /** Visits the identity of each row that will load. */
  public void forEachLoading(Consumer<String> visitor) {
    facts.forEach(
        (id, fact) -> {
          if (!contagion.isHeld(id)) {
            visitor.accept(fact.identity());
          }
        });
  }

  /** A record that was held before its process had groups is in none. */
  public boolean isInGroup(LoadRow candidate) {
    return !facts.groupOf(candidate).isEmpty();
  }

  /** Whether the delivery has a group. */
  public boolean hasGroup(String group) {
    return groupSizes.has(group);
  }

  public boolean hasContestedKeys() {
    return contests;
  }

  public boolean isContested(String slot) {
    SurveyedRow fact = facts.get(slot);
    return fact != null && fact.contested();
  }
}
