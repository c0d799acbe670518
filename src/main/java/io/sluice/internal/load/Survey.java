package io.sluice.internal.load;

import io.sluice.internal.quarantine.Group;
import io.sluice.internal.quarantine.HeldRecord;
import io.sluice.internal.quarantine.RecordError;
import io.sluice.internal.rule.SelfParentRule;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.RunException;
import io.sluice.internal.store.Scratch;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What follows for each record from all the others: of a delivery, or of those that are held. It is
 * gathered in one pass and applied in the next.
 */
final class Survey {
  private final Plan plan;
  private final boolean ofDelivery;
  private final Facts facts;
  private final Contagion contagion;
  private final Extent extent;
  private final Scratch.Texts groupSizes;
  private final Scratch.Texts absentFromGroup;
  private final Scratch.Texts passedOver;
  private final Scratch.Texts declined;
  private final Scratch.Texts changedGroups;
  private final LateErrors lateErrors;
  private boolean anyDiscarded;
  private boolean overtaken;
  private boolean contests;

  Survey(Plan plan, boolean ofDelivery, Scratch scratch) {
    this.plan = plan;
    this.ofDelivery = ofDelivery;
    facts = new Facts(plan, ofDelivery, scratch);
    contagion = new Contagion(facts, scratch);
    extent = new Extent(plan, scratch);
    groupSizes = scratch.newMap();
    absentFromGroup = scratch.newMap();
    passedOver = scratch.newMap();
    declined = scratch.newMap();
    changedGroups = scratch.newMap();
    lateErrors = new LateErrors(plan, scratch);
  }

  void note(List<Candidate> chunk) {
    for (Candidate candidate : chunk) {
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

  private void remember(Candidate candidate) {
    if (candidate.fate != Candidate.Fate.OPEN) {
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

  private void requireGroup(Candidate candidate) {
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

  private void countAsPresent(Candidate candidate) {
    String group = facts.groupOf(candidate);
    Group held = candidate.requireRecord().holding().group();
    if (held != null && !group.isEmpty()) {
      absentFromGroup.increase(group, absentFromGroup.has(group) ? -1 : held.size() - 1);
    }
  }

  /** To be called once every record has been noted. */
  void conclude() {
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
  void apply(List<Candidate> chunk) {
    if (!needsFacts()) {
      return;
    }
    for (Candidate candidate : chunk) {
      // The later pass sees what it has written itself, so the survey's finding counts.
      String fate = passedOver.isEmpty() ? null : passedOver.get(Long.toString(candidate.position));
      candidate.fate = fate == null ? Candidate.Fate.OPEN : Candidate.Fate.valueOf(fate);
      if (fate != null) {
        continue;
      }
      String id = facts.idOf(candidate);
      if (id != null) {
        apply(candidate, Objects.requireNonNull(facts.get(id)));
      } else if (facts.isOutvoted(candidate)) {
        candidate.fate =
            isDeclined(candidate.record) ? Candidate.Fate.SETTLED : Candidate.Fate.OUTVOTED;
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

  private void apply(Candidate candidate, Fact fact) {
    if (!fact.contested()) {
      candidate.readCrowd();
    }
    if (!candidate.rivals.isEmpty()) {
      candidate.rivals = candidate.rivals.stream().filter(rival -> !isDeclined(rival)).toList();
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
      candidate.spares = true;
    }
    lateErrors.restore(candidate);
    if (contagion.isGroupHeld(fact.group())) {
      candidate.group = new Group(fact.group(), groupSizes.count(fact.group()));
      if (row.isSound()) {
        row.fail(LoadErrors.siblingHeld(plan, row, absentFromGroup.count(fact.group()) != 0));
      }
    }
  }

  /**
   * Learns of records that the survey took for sound and that have failed after all, as when the
   * database refuses one. What was published on that belief has to be undone.
   */
  void review(List<Candidate> chunk) {
    for (Candidate candidate : chunk) {
      boolean failed = candidate.fate == Candidate.Fate.OPEN && !candidate.row.isSound();
      String id = failed && (plan.linksRows() || !plan.hasKey()) ? facts.idOf(candidate) : null;
      if (id != null && contagion.hold(id)) {
        overtaken = true;
        lateErrors.remember(candidate);
      }
    }
  }

  /** Whether the pass just made has to be made again. If so, the survey is ready for that. */
  boolean isOvertaken() {
    boolean again = overtaken;
    overtaken = false;
    contagion.spread();
    return again;
  }

  /** What the records cover, whether or not they load. */
  Extent extent() {
    return extent;
  }

  /** Visits the identity of each row that will load. */
  void forEachLoading(Consumer<String> visitor) {
    facts.forEach(
        (id, fact) -> {
          if (!contagion.isHeld(id)) {
            visitor.accept(fact.identity());
          }
        });
  }

  /** A record that was held before its process had groups is in none. */
  boolean isInGroup(Candidate candidate) {
    return !facts.groupOf(candidate).isEmpty();
  }

  /** Whether the delivery has a group. */
  boolean hasGroup(String group) {
    return groupSizes.has(group);
  }

  boolean hasContestedKeys() {
    return contests;
  }

  boolean isContested(String slot) {
    Fact fact = facts.get(slot);
    return fact != null && fact.contested();
  }
}
