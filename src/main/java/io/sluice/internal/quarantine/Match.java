package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the quarantine has in the place of a candidate.
 *
 * @param record the live record that the candidate is, or repeats unchanged
 * @param isRecheck whether the candidate is that record, tried again, and not a new delivery of it
 * @param rivals the other live records in its slot, which are older versions of it
 * @param spared those of the rivals that stay, since the delivery goes on to repeat them
 * @param takesSlot false if all rivals stay, since the candidate is no newer than they are
 * @param crowd reads the rivals, where they are too many to be read unless they are needed
 */
public record Match(
    @Nullable HeldRecord record,
    boolean isRecheck,
    List<HeldRecord> rivals,
    List<HeldRecord> spared,
    boolean takesSlot,
    @Nullable Supplier<List<HeldRecord>> crowd) {

  /** The quarantine has nothing in its place. */
  public static final Match NONE = new Match(null, false, List.of(), List.of(), true, null);

  /** For a held record that is tried again. */
  public static Match recheckOf(HeldRecord record) {
    return new Match(record, true, List.of(), List.of(), true, null);
  }

  /** For a candidate that is delivered again unchanged. */
  public static Match repeatOf(HeldRecord record) {
    return new Match(record, false, List.of(), List.of(), true, null);
  }

  /**
   * For a kind that looks up the live records itself. The candidate repeats the oldest that it is
   * the same as, and is a newer version of the others.
   *
   * @param live as {@link QuarantineReader#liveIn} finds them for the slot
   */
  public static Match among(
      @Nullable String slot, List<HeldRecord> live, Predicate<HeldRecord> isSame) {
    Match match = live.stream().filter(isSame).findFirst().map(Match::repeatOf).orElse(NONE);
    return match.withRivals(match.rivalsAmong(slot, live));
  }

  /** A record that a fix has moved to another slot is no rival in its old one. */
  public List<HeldRecord> rivalsAmong(@Nullable String slot, List<HeldRecord> live) {
    long own = record == null ? 0 : record.id();
    return live.stream()
        .filter(other -> other.id() != own && Objects.equals(slot, other.data().slot()))
        .toList();
  }

  /** For a source that has each record once, so that reading it again is the recheck. */
  public Match asRecheck() {
    return new Match(record, true, rivals, spared, takesSlot, crowd);
  }

  public Match withRivals(List<HeldRecord> others) {
    return new Match(record, isRecheck, others, spared, takesSlot, null);
  }

  public Match sparing(List<HeldRecord> some) {
    return new Match(record, isRecheck, rivals, some, takesSlot, crowd);
  }

  public Match sparingAll() {
    return new Match(record, isRecheck, rivals, spared, false, crowd);
  }

  Match inCrowd(Supplier<List<HeldRecord>> reader) {
    return new Match(record, isRecheck, rivals, spared, takesSlot, reader);
  }

  /** The same, with its rivals read. */
  public Match withCrowdRead() {
    return crowd == null ? this : withRivals(crowd.get());
  }

  public boolean isEmpty() {
    return record == null && rivals.isEmpty() && crowd == null;
  }

  /** Whether an operator has discarded the candidate, so that it stays out even if it is sound. */
  public boolean isDiscarded() {
    return record != null && record.status() == HeldStatus.DISCARDED;
  }

  /** The fixed content that stands in for the candidate. A discard gives up the fix too. */
  public @Nullable String fix() {
    return record == null || isDiscarded() ? null : record.data().fixedContent();
  }

  public HeldRecord requireRecord() {
    return Objects.requireNonNull(record);
  }
}
