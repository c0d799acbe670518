package io.sluice.internal.packaging.correction;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.intake.MessageRecorder;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.KnownIds;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.quarantine.OperatorActions;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a trigger does: it frees the keys of discarded records, and gives held ones back to the
 * packaging job. That is all of them, unless operators have asked for certain ones.
 */
public final class HeldMessageRetry {
  private static final int PAGE = 100;

  private final PackageDefinition definition;
  private final MessageParser inspector;
  private final Run run;
  private final Session session;
  private final BlockedKeys sidings;
  private final Set<Long> answered = new HashSet<>();
  private long retried;

  public HeldMessageRetry(PackageDefinition definition, MessageParser inspector, Run run) {
    this.definition = definition;
    this.inspector = inspector;
    this.run = run;
    session = run.session();
    sidings = new BlockedKeys(session, run.process());
  }

  /** Whether a record, as it reads now, can be delivered in the place that its message has. */
  public static boolean isSame(RecordedMessage message, IncomingMessage now) {
    return now.fault() == null
        && Objects.equals(now.key(), message.key())
        && Objects.equals(now.senderId(), message.senderId());
  }

  public void perform() {
    freeDiscarded();
    // Only a request names a record whose discard has been taken back, which has no siding.
    recallEach(requested());
    if (!run.isForChosenRecords()) {
      recallEach(all());
    }
    if (retried > 0) {
      run.warn(retried + " held, to be tried again");
    }
  }

  private void recallEach(Supplier<List<Long>> pages) {
    for (List<Long> page = pages.get(); !page.isEmpty(); page = pages.get()) {
      MessageRecorder intake = new MessageRecorder(definition, session, run.now(), null);
      run.lock();
      for (long id : page) {
        QuarantineReader.find(session, id)
            .filter(HeldRecord::isHeld)
            .filter(record -> !answered.contains(id))
            .ifPresent(record -> recall(record, intake));
      }
      run.checkpoint();
      run.pulse(retried, 0);
    }
  }

  private void freeDiscarded() {
    List<BlockedKeys.Siding> page;
    do {
      run.lock();
      page = sidings.discarded(10 * PAGE);
      page.forEach(
          siding -> new MessageWithdrawal(session, run.process(), run.now()).giveUp(siding.name()));
      run.checkpoint();
    } while (!page.isEmpty());
  }

  private Supplier<List<Long>> requested() {
    return pagesOf(after -> RetryRequests.open(session, run.process(), after, PAGE));
  }

  /** What the job holds meanwhile has just been tried. */
  private Supplier<List<Long>> all() {
    long last = session.number("select max(record_id) from sluice_siding");
    String sql =
        "select record_id from sluice_siding where record_id > ? and record_id <= ? and %s = ? order by record_id"
            .formatted(Indexes.bypass("process"));
    return pagesOf(
        after -> session.page(sql, PAGE, row -> row.getLong(1), after, last, run.process()));
  }

  private static Supplier<List<Long>> pagesOf(Function<Long, List<Long>> pageAfter) {
    AtomicLong after = new AtomicLong();
    return () -> {
      List<Long> page = pageAfter.apply(after.get());
      page.forEach(after::set);
      return page;
    };
  }

  private void recall(HeldRecord record, MessageRecorder intake) {
    if (RetryRequests.isOpen(session, record)) {
      RetryRequests.answer(session, record.id());
      answered.add(record.id());
    }
    BlockedKeys.Siding siding =
        sidings.ofRecord(record.id()).or(() -> restore(record, intake)).orElse(null);
    if (siding == null) {
      return;
    }
    QuarantineWriter ledger = new QuarantineWriter(run.process(), run.now());
    if (!siding.bundled()) {
      recallMessage(record, siding, intake, ledger);
    } else if (definition.collect() == null) {
      new MessageWithdrawal(session, run.process(), run.now()).supersede(record, siding.name());
    } else {
      retry(siding);
    }
    ledger.write(session);
  }

  /**
   * Brings back the messages of a record whose discard has been taken back. Their key has gone on
   * meanwhile, so they go to the end of the queue if it is held up anew.
   */
  private Optional<BlockedKeys.Siding> restore(HeldRecord record, MessageRecorder intake) {
    MessageTable table = new MessageTable(session);
    List<Long> ids = table.cancelledWith(run.process(), record.id());
    if (ids.isEmpty()) {
      new OperatorActions(session, "sluice", run.now()).discard(List.of(record));
      run.warn("record " + record.id() + " stays discarded, since its messages are no longer kept");
      return Optional.empty();
    }
    RecordedMessage first = table.withPayload(ids.get(0));
    boolean bundled =
        record.holding().payload().startsWith("{\"key\":")
            && !record.holding().payload().equals(first.payload());
    table.update(ids, "ended_at = null");
    if (sidings.first(first.siding(), 1).isEmpty()) {
      sidings.hold(first.siding(), ids, record.id(), bundled);
      return sidings.ofRecord(record.id());
    }
    QuarantineWriter ledger = new QuarantineWriter(run.process(), run.now());
    ledger.displace(record.id());
    ledger.write(session);
    for (long id : ids) {
      RecordedMessage message = table.withPayload(id);
      String text =
          bundled ? Objects.requireNonNull(message.payload()) : HeldMessageContent.of(record);
      intake.requeue(message, inspector.inspectAgain(message, text));
    }
    retried++;
    return Optional.empty();
  }

  private void recallMessage(
      HeldRecord record,
      BlockedKeys.Siding siding,
      MessageRecorder intake,
      QuarantineWriter ledger) {
    RecordedMessage message = sidings.heldMessage(siding.name());
    IncomingMessage now = inspector.inspectAgain(message, HeldMessageContent.of(record));
    if (now.fault() != null) {
      ledger.recheck(record.id(), List.of(now.fault()));
      run.count(new MessageReceipt(0, 0, 1).counts());
    } else if (isSame(message, now) && definition.collect() == null) {
      retry(siding);
    } else if (isSame(message, now)) {
      ledger.release(record.id());
      new MessageTable(session).fix(message.id(), now.text());
      sidings.dissolve(siding.name());
      retried++;
    } else if (!Objects.equals(now.senderId(), message.senderId())
        && intake.known(List.of(now)).containsKey(KnownIds.SenderId.of(now))) {
      // The sender has sent it again, whole, since it was fixed.
      new MessageWithdrawal(session, run.process(), run.now()).withdraw(message);
      run.count(new MessageReceipt(0, 1, 0).counts());
    } else {
      ledger.release(record.id());
      sidings.unpark(List.of(message.id()));
      sidings.dissolve(siding.name());
      intake.requeue(message, now);
      retried++;
    }
  }

  private void retry(BlockedKeys.Siding siding) {
    sidings.open(siding.name());
    retried++;
  }
}
