package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.calls.InFlightCalls;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.bapi.source.EventReader;
import io.sluice.internal.bapi.source.FileEventReader;
import io.sluice.internal.bapi.source.HeldEventReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.Claim;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Records the events that a process has now as if they had been posted, and posts nothing. */
public final class CallBaseline {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final BapiProcess process;
  private final Session session;
  private final BoundDefinition plan;
  private final EventClassifier clerk;
  private final Instant now;

  private CallBaseline(BapiProcess process, Session session, Instant now) {
    this.process = process;
    this.session = session;
    this.now = now;
    plan = process.plan(session);
    clerk = new EventClassifier(plan, session, EventClassifier.Reach.NEW_AND_HELD, now);
  }

  /**
   * Returns how many events it has recorded. If it is cut short, repeating it finishes it.
   *
   * @param files the events of a process that takes files; without any, those that it holds
   */
  public static long of(
      PreparedProcess prepared, Database database, List<Path> files, Instant now) {
    if (!(prepared instanceof BapiProcess process)) {
      throw new RefusedException("\"%s\" is not a bapi process.".formatted(prepared.name()));
    }
    if (!files.isEmpty() && process.definition().intakes().isEmpty()) {
      throw new RefusedException("\"%s\" takes no files.".formatted(process.name()));
    }
    try (Session session = database.session()) {
      Claim claim = claim(database, session, process.name());
      try {
        InFlightCalls.recover(session, process.name(), now);
        session.commit();
        return new CallBaseline(process, session, now).record(files);
      } finally {
        claim.close();
      }
    }
  }

  private static Claim claim(Database database, Session session, String process) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() < deadline) {
      Optional<Claim> claim = database.tryClaim(session, process);
      if (claim.isPresent()) {
        return claim.get();
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    throw new RefusedException(
        "A run of %s is in hand. Try again when it has ended.".formatted(process));
  }

  private long record(List<Path> files) {
    CallingProcesses.beginBaseline(session, plan.definition());
    session.commitDurably();
    long recorded = 0;
    if (!plan.definition().readsFiles()) {
      recorded = record(process.tableFeed(plan, (reading, events) -> events));
    } else if (files.isEmpty()) {
      recorded = record(new HeldEventReader(plan, session, process.settings().chunkRows()));
    }
    for (Path file : files) {
      Delivery delivery =
          new Delivery(
              0, file.getFileName().toString(), 0, null, false, () -> Files.newInputStream(file));
      recorded +=
          record(
              new FileEventReader(
                  plan, session, delivery, process.settings(), new JsonEvents(plan)));
    }
    CallingProcesses.endBaseline(session, plan.definition());
    session.commitDurably();
    return recorded;
  }

  private long record(EventReader feed) {
    long recorded = 0;
    try (feed) {
      for (List<BusinessEvent> chunk = feed.next(); !chunk.isEmpty(); chunk = feed.next()) {
        ProcessStates.lockForOperator(session, plan.process(), (int) PATIENCE.toSeconds());
        CallStore calls = new CallStore(session, plan.process());
        calls.lookUp(chunk);
        List<EventDecision> fresh =
            clerk.judge(chunk).stream().filter(CallBaseline::isUnposted).toList();
        calls.add(fresh, calls.drawUnseen(fresh.size()), CallStatus.BASELINED, plan.fingerprint());
        QuarantineWriter ledger = new QuarantineWriter(plan.process(), now);
        fresh.stream()
            .flatMap(verdict -> Stream.ofNullable(verdict.record()))
            .forEach(it -> ledger.displace(it.id()));
        ledger.write(session);
        session.commit();
        recorded += fresh.size();
      }
    }
    return recorded;
  }

  /** A call in doubt stays for a person to settle. */
  private static boolean isUnposted(EventDecision verdict) {
    StoredCall call = verdict.event().history;
    return verdict.event().key != null
        && verdict.event().lastVersion == null
        && (call == null || !(call.status().isRecorded() || call.status().isInDoubt()));
  }
}
