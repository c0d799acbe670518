package io.sluice.internal.sync.write;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.attachments.AttachmentFetcher;
import io.sluice.internal.sync.held.ConflictDecisions;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.FieldMerge;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.merge.RowMatcher;
import io.sluice.internal.sync.state.Agreement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Records what has become of the documents of a chunk, in their transaction. */
public final class OutcomeRecorder {
  private final Job job;
  private final SyncMapping plan;
  private final RowMatcher pairing;
  private final boolean sends;

  /** One that sends notes the outgoing values first. Any other leaves them to the change table. */
  public OutcomeRecorder(Job job, RowMatcher pairing, boolean sends) {
    this.job = job;
    this.pairing = pairing;
    this.sends = sends;
    plan = job.plan();
  }

  public void record(List<MergedDocument> chunk) {
    QuarantineWriter ledger = job.ledger();
    for (MergedDocument candidate : chunk) {
      if (candidate.fate == null) {
        hold(candidate, ledger);
      } else if (passes(candidate) && candidate.record != null) {
        close(candidate, candidate.record, ledger);
      }
    }
    if (ledger.size() > 0) {
      ledger.write(job.session());
    }
    agree(chunk);
    job.changes().add(unidsOf(chunk, candidate -> candidate.merge().isAssigned()), false);
    if (!sends) {
      job.changes().add(unidsOf(chunk, candidate -> !candidate.outgoing().isEmpty()), false);
      job.changes()
          .add(unidsOf(chunk, candidate -> candidate.fate == MergedDocument.Fate.DELETING), true);
    }
  }

  private static List<String> unidsOf(
      List<MergedDocument> chunk, Predicate<MergedDocument> wanted) {
    return chunk.stream().filter(wanted).map(MergedDocument::unid).toList();
  }

  private static boolean passes(MergedDocument candidate) {
    return switch (requireNonNull(candidate.fate)) {
      case INSERTED, UPDATED, UNCHANGED, DELETING -> true;
      default -> false;
    };
  }

  private void hold(MergedDocument candidate, QuarantineWriter ledger) {
    HeldRecord record = candidate.record;
    String content = candidate.content(plan, false).encode();
    if (record != null
        && record.isHeld()
        && (record.holding().content().equals(content) || keepsDecision(candidate, record))) {
      ledger.recheck(record.id(), candidate.errors);
      if (RetryRequests.isOpen(job.session(), record)) {
        RetryRequests.answer(job.session(), record.id());
      }
      candidate.fate = MergedDocument.Fate.STILL_HELD;
      return;
    }
    if (record != null) {
      ledger.displace(record.id());
    }
    ObjectNode payload = StrictJson.object().put("@unid", candidate.unid());
    payload.setAll(candidate.document.items());
    String fixed = candidate.isFixed() ? candidate.content(plan, true).encode() : null;
    ledger.hold(
        new RecordData(
            HeldDocument.slotOf(candidate.unid()),
            plan.rowKey(candidate.domino().values(), candidate.unid()),
            job.run().direction().orElseThrow(),
            null,
            payload.toString(),
            content,
            fixed,
            null,
            null),
        candidate.errors);
    candidate.fate = MergedDocument.Fate.HELD;
  }

  /** A new record would bring back a conflict that is settled, and waits for something else now. */
  private boolean keepsDecision(MergedDocument candidate, HeldRecord record) {
    return candidate.merge().conflicts().isEmpty()
        && isOfSameVersion(candidate, record)
        && ConflictDecisions.conflictOf(job.session(), record)
            .map(ConflictDecisions.Conflict::settled)
            .isPresent();
  }

  private static boolean isOfSameVersion(MergedDocument candidate, HeldRecord record) {
    return HeldDocument.of(record).note().version().equals(candidate.document.version());
  }

  private static void close(MergedDocument candidate, HeldRecord record, QuarantineWriter ledger) {
    if (record.isHeld() && (candidate.isFixed() || isOfSameVersion(candidate, record))) {
      ledger.release(record.id());
      candidate.released = candidate.fate != MergedDocument.Fate.DELETING;
    } else if (record.status() != HeldStatus.RELEASED || !candidate.isFixed()) {
      ledger.displace(record.id());
    }
  }

  private void agree(List<MergedDocument> chunk) {
    List<String> outdated = new ArrayList<>();
    // In the order of the chunk, which is often that of the index.
    Map<String, Agreement> fresh = new LinkedHashMap<>();
    for (MergedDocument candidate : chunk) {
      Agreement now = agreementOf(candidate);
      candidate.agreement = now;
      if (Objects.equals(now, candidate.storedAgreement)) {
        continue;
      }
      if (candidate.storedAgreement != null || candidate.created) {
        outdated.add(candidate.created ? pairing.originOf(candidate) : candidate.unid());
      }
      if (now != null) {
        fresh.put(candidate.unid(), now);
      }
    }
    job.agreements().forget(outdated);
    job.agreements().add(fresh);
  }

  private @Nullable Agreement agreementOf(MergedDocument candidate) {
    Agreement base = Objects.requireNonNullElse(candidate.base, Agreement.NONE);
    if (candidate.fate == MergedDocument.Fate.DELETING) {
      return base.withoutRow(candidate.document.version());
    }
    if (!passes(candidate)) {
      // The change table is about to forget the deletion.
      return candidate.rowDeleted ? base.withoutRow(base.version()) : candidate.storedAgreement;
    }
    FieldMerge merge = candidate.merge();
    AttachmentFetcher.Fetched files = candidate.files;
    boolean hasRow = candidate.stored != null || candidate.fate == MergedDocument.Fate.INSERTED;
    if (!hasRow || (!job.definition().isTwoWay() && files == null && merge.agreed().isEmpty())) {
      return null;
    }
    Map<String, Agreement.Pair> sent = new HashMap<>();
    for (int position : sends ? merge.outgoing() : List.<Integer>of()) {
      sent.put(
          plan.field(position).link(),
          Agreement.Pair.sending(requireNonNull(candidate.stored).value(position)));
    }
    String version = candidate.document.version();
    return new Agreement(
        version,
        candidate.selected,
        false,
        merge.agreed(),
        sent,
        files == null ? base.files() : files.known(),
        files == null ? base.filesOf() : files.asOf());
  }
}
