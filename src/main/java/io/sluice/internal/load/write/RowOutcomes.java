package io.sluice.internal.load.write;

import io.sluice.internal.load.row.DeliveredFields;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.LoadRow.Fate;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.rule.row.RowSlots;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.state.Counts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the fates of one chunk's records, in their order, into counts and the quarantine's changes.
 */
public final class RowOutcomes {
  private final LoadPlan plan;
  private final @Nullable Delivery delivery;
  private final QuarantineWriter ledger;
  private final Map<String, Fresh> fresh = new HashMap<>();
  private final Map<String, HeldRecord> movedTo = new HashMap<>();
  private final Set<Long> closed = new HashSet<>();
  private final Set<String> crowdsRead = new HashSet<>();
  private long inserted;
  private long updated;
  private long held;
  private long released;

  /** A record that this chunk holds, which a later one of the chunk may repeat or supersede. */
  private record Fresh(LoadRow candidate, QuarantineWriter.Entry entry) {}

  /** Without a delivery, the records are those that are held. */
  public RowOutcomes(LoadPlan plan, @Nullable Delivery delivery, QuarantineWriter ledger) {
    this.plan = plan;
    this.delivery = delivery;
    this.ledger = ledger;
  }

  public Counts book(List<LoadRow> chunk) {
    for (LoadRow candidate : chunk) {
      switch (candidate.fate) {
        case INSERTED, UPDATED, UNCHANGED -> loaded(candidate);
        case STALE, OUTVOTED, SETTLED -> passedOver(candidate);
        case OPEN -> failed(candidate);
      }
    }
    long skipped = chunk.size() - inserted - updated - held;
    return new Counts(chunk.size(), inserted, updated, 0, skipped, held, released);
  }

  private void loaded(LoadRow candidate) {
    inserted += candidate.fate == Fate.INSERTED ? 1 : 0;
    updated += candidate.fate == Fate.UPDATED ? 1 : 0;
    takeSlot(candidate);
    if (candidate.baseline != null) {
      candidate.overwritten().forEach(other -> rebase(other, candidate));
    }
    HeldRecord record = liveRecordOf(candidate);
    if (record == null) {
      return;
    }
    keep(candidate, record);
    if (record.status() == HeldStatus.DISCARDED || isOvertakenByFile(record)) {
      displace(record);
    } else if (record.isHeld()) {
      moveIfRekeyed(candidate, record);
      ledger.release(record.id());
      closed.add(record.id());
      released++;
    }
  }

  /** A file's row that is sound as delivered supersedes its record; only a recheck releases one. */
  private boolean isOvertakenByFile(HeldRecord record) {
    return delivery != null && delivery.name() != null && record.holding().fixedContent() == null;
  }

  private void passedOver(LoadRow candidate) {
    HeldRecord record = liveRecordOf(candidate);
    if (record != null && delivery == null) {
      displace(record);
    } else if (record != null && candidate.fate != Fate.OUTVOTED) {
      candidate.group = record.holding().group();
      keep(candidate, record);
    }
  }

  private void failed(LoadRow candidate) {
    HeldRecord record = liveRecordOf(candidate);
    Fresh earlier = fresh.get(candidate.slot);
    if (record == null
        && earlier != null
        && plan.knowsRepeats()
        && earlier.candidate().gist().equals(candidate.gist())) {
      return;
    }
    takeSlot(candidate);
    if (record == null && delivery != null) {
      hold(candidate, delivery);
    } else if (record != null) {
      keep(candidate, record);
      boolean reopened = record.status() == HeldStatus.RELEASED && ledger.reopen(record.id());
      if (record.status() != HeldStatus.DISCARDED) {
        moveIfRekeyed(candidate, record);
        ledger.recheck(record.id(), candidate.row.errors());
        rebase(record, candidate);
      }
      held += delivery == null || reopened ? 1 : 0;
    }
  }

  private void hold(LoadRow candidate, Delivery from) {
    RecordData holding =
        new RecordData(
            candidate.slot == null ? RowSlots.ofContent(candidate.gist()) : candidate.slot,
            candidate.rowKey(plan),
            from.name(),
            candidate.line,
            candidate.payload,
            candidate.content.encode(plan.fields()),
            candidate.fix(),
            from.id(),
            candidate.group);
    QuarantineWriter.Entry entry = ledger.hold(holding, candidate.row.errors());
    entry.detail(
        candidate.baseline == null ? null : candidate.baseline.encode(),
        DeliveredFields.worthKeeping(candidate.source, plan));
    if (candidate.keyed) {
      fresh.put(candidate.requireSlot(), new Fresh(candidate, entry));
    }
    held++;
  }

  private void rebase(HeldRecord record, LoadRow candidate) {
    if (candidate.baseline != null && candidate.needsBaseline()) {
      ledger.rebase(record.id(), candidate.baseline.encode());
    }
  }

  /** Whatever else speaks for its key is older, and goes. */
  private void takeSlot(LoadRow candidate) {
    if (candidate.spares) {
      return;
    }
    if (candidate.crowd != null && crowdsRead.add(candidate.requireSlot())) {
      candidate.readCrowd();
    }
    for (HeldRecord rival : candidate.rivals) {
      if (!candidate.following.contains(rival)) {
        displace(rival);
      }
    }
    Fresh earlier = fresh.isEmpty() ? null : fresh.remove(candidate.slot);
    if (earlier != null) {
      earlier.entry().supersede();
    }
    HeldRecord moved = movedTo.isEmpty() ? null : movedTo.remove(candidate.slot);
    if (moved != null) {
      displace(moved);
    }
  }

  private void moveIfRekeyed(LoadRow candidate, HeldRecord record) {
    if (delivery == null && candidate.isRekeyed() && !candidate.spares) {
      ledger.move(record.id(), candidate.requireSlot(), candidate.rowKey(plan));
      movedTo.put(candidate.requireSlot(), record);
    }
  }

  private @Nullable HeldRecord liveRecordOf(LoadRow candidate) {
    return candidate.record == null || closed.contains(candidate.record.id())
        ? null
        : candidate.record;
  }

  private void keep(LoadRow candidate, HeldRecord record) {
    if (delivery != null) {
      ledger.keep(record.id(), delivery.id(), candidate.group);
    }
  }

  private void displace(HeldRecord record) {
    ledger.displace(record.id());
    closed.add(record.id());
  }
}
