package io.sluice.internal.bapi;

import io.sluice.internal.quarantine.Ledger;
import io.sluice.internal.quarantine.RefusedException;
import io.sluice.internal.run.Delivery;
import io.sluice.internal.run.PreparedProcess;
import io.sluice.internal.run.ProcessStates;
import io.sluice.internal.store.Claim;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Records the events that a process has now as if they had been posted, and posts nothing. */
public final class Baseline {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final Bapi process;
  private final Session session;
  private final Plan plan;
  private final Clerk clerk;
  private final Instant now;

  private Baseline(Bapi process, Session session, Instant now) {
    this.process = process;
    this.session = session;
    this.now = now;
    plan = process.plan(session);
    clerk = new Clerk(plan, session, Clerk.Reach.NEW_AND_HELD, now);
  }

  /**
   * Returns how many events it has recorded. If it is cut short, repeating it finishes it.
   *
   * @param files the events of a process that takes files; without any, those that it holds
   */
  public static long of(
      PreparedProcess prepared, Database database, List<Path> files, Instant now) {
    if (!(prepared instanceof Bapi process)) {
      throw new RefusedException("\"%s\" is not a bapi process.".formatted(prepared.name()));
    }
    if (!files.isEmpty() && process.definition().intakes().isEmpty()) {
      throw new RefusedException("\"%s\" takes no files.".formatted(process.name()));
    }
    try (Session session = database.session()) {
      Claim claim = claim(database, session, process.name());
      try {
        Flights.recover(session, process.name(), now);
        session.commit();
        return new Baseline(process, session, now).record(files);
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
    Callers.beginBaseline(session, plan.definition());
    session.commitDurably();
    long recorded = 0;
    if (!plan.definition().readsFiles()) {
      recorded = record(process.tableFeed(plan, (reading, events) -> events));
    } else if (files.isEmpty()) {
      recorded = record(new HeldFeed(plan, session, process.settings().chunkRows()));
    }
    for (Path file : files) {
      Delivery delivery =
          new Delivery(
              0, file.getFileName().toString(), 0, null, false, () -> Files.newInputStream(file));
      recorded +=
          record(new FileFeed(plan, session, delivery, process.settings(), new JsonEvents(plan)));
    }
    Callers.endBaseline(session, plan.definition());
    session.commitDurably();
    return recorded;
  }

  private long record(Feed feed) {
    long recorded = 0;
    try (feed) {
      for (List<Event> chunk = feed.next(); !chunk.isEmpty(); chunk = feed.next()) {
        ProcessStates.lockForOperator(session, plan.process(), (int) PATIENCE.toSeconds());
        CallBook calls = new CallBook(session, plan.process());
        calls.lookUp(chunk);
        List<Verdict> fresh = clerk.judge(chunk).stream().filter(Baseline::isUnposted).toList();
        calls.add(fresh, calls.drawUnseen(fresh.size()), CallStatus.BASELINED, plan.fingerprint());
        Ledger ledger = new Ledger(plan.process(), now);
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
  private static boolean isUnposted(Verdict verdict) {
    StoredCall call = verdict.event().history;
    return verdict.event().key != null
        && verdict.event().lastVersion == null
        && (call == null || !(call.status().isRecorded() || call.status().isInDoubt()));
  }
}
