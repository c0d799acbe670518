package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Credentials;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Collects what a fix changes in a held record, and decides which other records give way to it. */
public final class AmendmentBuilder {
  private final Session session;
  private final HeldRecord record;
  private final Fix fix;
  private final StringJoiner changes = new StringJoiner(", ");
  private @Nullable String slot;
  private @Nullable String rowKey;
  private List<Long> superseded = List.of();
  private Amendment.@Nullable Baseline baseline;

  public AmendmentBuilder(Session session, HeldRecord record, Fix fix) {
    this.session = session;
    this.record = record;
    this.fix = fix;
    slot = record.data().slot();
    rowKey = record.data().rowKey();
  }

  /** Notes a new value for the record's history. */
  public void change(String name, String before, String after) {
    changes.add("%s: \"%s\" -> \"%s\"".formatted(name, before, after));
  }

  /** Notes a new value that the history must not show. */
  public void changeSecret(String name) {
    changes.add(name + ": " + Credentials.MASK);
  }

  /**
   * Gives the record its slot and key as they read after the fix. Where another record is held in
   * that slot, the fix is refused unless it may overwrite.
   *
   * @param noun what the kind calls a record, for that refusal
   */
  public void key(@Nullable String newSlot, @Nullable String newKey, String noun) {
    if (newSlot != null && !newSlot.equals(record.data().slot())) {
      List<HeldRecord> live = new QuarantineReader(session, record.process()).liveIn(newSlot);
      List<HeldRecord> rivals = Match.recheckOf(record).rivalsAmong(newSlot, live);
      if (!fix.overwrite() && rivals.stream().anyMatch(HeldRecord::isHeld)) {
        throw keyTaken(newKey, "held", noun);
      }
      superseded = rivals.stream().map(HeldRecord::id).toList();
    }
    slot = newSlot;
    rowKey = newKey;
  }

  /** The refusal of a fix whose new key something else has, which is "held" or "stored". */
  public RefusedException keyTaken(@Nullable String key, String state, String noun) {
    return new RefusedException(
        "Record %d would take the key %s, which a %s %s has. Add --overwrite if it is to replace that %4$s."
            .formatted(record.id(), key, state, noun));
  }

  /** Lets the record replace what the table has now, which has these digests; null for nothing. */
  public void baseline(@Nullable String digests) {
    baseline = new Amendment.Baseline(digests);
  }

  /** The record with this content, and the errors that it would have if it were rechecked now. */
  public Amendment build(String content, List<RecordError> remaining) {
    return new Amendment(
        content, slot, rowKey, changes.toString(), superseded, remaining, baseline);
  }
}
