package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.calls.InFlightCalls;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.EventSelection;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.bapi.events.MappedEvent;
import io.sluice.internal.bapi.source.EventSources;
import io.sluice.internal.quarantine.Quarantine;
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

/**
 * The command {@code calls baseline}: records the existing events of a process as posted, without
 * sending anything.
 */
public final class CallBaseline {
  private static final Duration MAX_WAIT = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final Session session;
  private final BoundDefinition bound;
  private final EventSources sources;
  private final EventClassifier classifier;
  private final Instant now;
  private long recorded;

  private CallBaseline(BapiProcess process, Session session, Instant now) {
    this.session = session;
    this.now = now;
    bound = process.bind(session);
    sources = process.sourcesOf(bound);
    classifier = new EventClassifier(bound, session, now);
  }

  /**
   * Returns how many events it has recorded. If it is interrupted, running it again completes it.
   *
   * @param files for a process that takes files, the files with the events; if empty, the held
   *     events are recorded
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
    long deadline = System.nanoTime() + MAX_WAIT.toNanos();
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
    CallingProcesses.beginBaseline(session, bound.definition());
    session.commitDurably();
    if (files.isEmpty()) {
      sources.ofStored(session, EventSelection.NEW_AND_HELD).forEachChunk(this::recordChunk);
    }
    for (Path file : files) {
      Delivery delivery =
          new Delivery(
              0, file.getFileName().toString(), 0, null, false, () -> Files.newInputStream(file));
      sources.ofFile(session, delivery, 0, new JsonEvents(bound)).forEachChunk(this::recordChunk);
    }
    CallingProcesses.endBaseline(session, bound.definition());
    session.commitDurably();
    return recorded;
  }

  private void recordChunk(List<MappedEvent> chunk) {
    ProcessStates.lockForOperator(session, bound.process(), (int) MAX_WAIT.toSeconds());
    List<EventDecision> unposted =
        classifier.classify(chunk, EventSelection.NEW_AND_HELD).stream()
            .filter(CallBaseline::isUnposted)
            .toList();
    CallStore calls = new CallStore(session, bound.process());
    calls.add(
        unposted.stream().map(EventDecision::toNewCall).toList(),
        calls.reserveHiddenNumbers(unposted.size()),
        CallStatus.BASELINED,
        bound.fingerprint());
    Quarantine quarantine = new Quarantine(session, bound.process(), now);
    unposted.stream()
        .flatMap(it -> Stream.ofNullable(it.record()))
        .forEach(record -> quarantine.supersede(record.id()));
    quarantine.write();
    session.commit();
    recorded += unposted.size();
  }

  /** An event whose call is in doubt is left out, for an operator to settle. */
  private static boolean isUnposted(EventDecision decision) {
    StoredCall call = decision.lastCall();
    return decision.event().key() != null
        && decision.event().source().lastVersion() == null
        && (call == null || !(call.status().isRecorded() || call.status().isInDoubt()));
  }
}
