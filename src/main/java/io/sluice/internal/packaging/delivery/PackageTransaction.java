package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.Enlistment;
import io.sluice.internal.run.state.ClockSkew;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Works off one package of a process in the caller's transaction, which it does not commit.
 *
 * @param delivery given in a dry run alone
 */
public record PackageTransaction(
    PackageDefinition definition,
    MessageParser inspector,
    ReceiverEndpoint outlet,
    DataSource source,
    Supplier<Instant> clock,
    BooleanSupplier stopping,
    @Nullable Long delivery) {

  /**
   * What a transaction has come to.
   *
   * @param worked whether there is anything to commit
   * @param next when there will be work even if no further message comes
   * @param leavesMore whether it may have made work for the next one
   * @param outage what has kept the rest of the package from being delivered
   */
  public record Round(
      boolean worked,
      Counts counts,
      QueueState state,
      long taken,
      @Nullable Instant next,
      boolean leavesMore,
      @Nullable Exception outage) {
    private static Round idle(QueueState state, @Nullable Instant next) {
      return new Round(false, Counts.NONE, state, state.taken(), next, false, null);
    }

    private Round plus(Round later) {
      return new Round(
          true, counts.plus(later.counts), state, later.taken, null, true, later.outage);
    }

    /** False if only a message that has come since could make more work, or the passing of time. */
    boolean leavesWork() {
      return worked
          && (taken < state.recorded()
              || state.hasSidings()
              || state.oldestInstance() != null
              || leavesMore);
    }
  }

  /** Looks without the lock, and returns an idle round unless there may be work. */
  Optional<Round> peek(Session session) {
    return idle(QueueState.of(session, definition.name()), clock.get());
  }

  private Optional<Round> idle(QueueState state, Instant now) {
    Instant timeout = PackageReader.nextTimeout(definition, state).orElse(null);
    boolean hasWork =
        state.taken() < state.recorded()
            || state.hasDueSidings()
            || hasStrayInstances(state)
            || hasMisdatedInstances(state, now)
            || (timeout != null && !timeout.isAfter(now));
    return hasWork && !state.paused()
        ? Optional.empty()
        : Optional.of(Round.idle(state, state.paused() ? null : timeout));
  }

  /** The process has collected once, and no longer does. */
  private boolean hasStrayInstances(QueueState state) {
    return definition.collect() == null && state.oldestInstance() != null;
  }

  /** A clock that was set far ahead has opened them, so they would never time out. */
  private static boolean hasMisdatedInstances(QueueState state, Instant now) {
    return state.oldestInstance() != null && ClockSkew.isAhead(state.oldestInstance(), now);
  }

  /** With {@code flushes}, a package does not wait for further messages. */
  public Round round(Session session, boolean flushes) {
    ProcessStates.lockForRun(session, definition.name());
    QueueState state = QueueState.of(session, definition.name());
    Instant now = clock.get();
    Optional<Round> idle = idle(state, now);
    if (idle.isPresent()) {
      return idle.get();
    }
    if (hasStrayInstances(state)) {
      InstanceTable instances = new InstanceTable(session, definition.name());
      instances
          .openedBy(Objects.requireNonNull(state.oldestInstance()).plus(Duration.ofDays(1)), 100)
          .forEach(instances::dissolve);
      return new Round(true, Counts.NONE, state, state.taken(), null, false, null);
    }
    if (hasMisdatedInstances(state, now)) {
      session.update(
          "update sluice_instance set opened_at = ? where process = ? and opened_at > ?",
          now,
          definition.name(),
          now);
      return new Round(true, Counts.NONE, state, state.taken(), null, true, null);
    }
    PackageReader packer = new PackageReader(definition, inspector, session);
    PackageReader.Load load =
        state.hasDueSidings() ? packer.fromSidings(state) : packer.fromQueue(state, now);
    boolean misdated =
        !load.messages().isEmpty() && ClockSkew.isAhead(load.messages().get(0).receivedAt(), now);
    Instant closesAt =
        state.hasDueSidings() || flushes || misdated ? now : packer.closesAt(load, state);
    return closesAt.isAfter(now) ? Round.idle(state, closesAt) : deliver(session, state, load, now);
  }

  /**
   * A receiver may answer 404 or 500 for one message or for all. So further packages join the
   * transaction until one gets a different answer. Before that nothing has been delivered, and a
   * rollback takes back only what is held.
   */
  private Round deliver(
      Session session, QueueState state, PackageReader.Load load, Instant closedAt) {
    List<Exception> ambiguous = new ArrayList<>();
    long deadline = System.nanoTime() + BatchSender.LONGEST.toNanos();
    Round round = deliver(session, state, load, closedAt, ambiguous);
    if (!load.sidings().isEmpty()) {
      return round;
    }
    while (!ambiguous.isEmpty()
        && ambiguous.size() < AmbiguousAnswers.MOST_TRIED
        && round.outage() == null
        && round.taken() < state.recorded()
        && System.nanoTime() - deadline < 0
        && !stopping.getAsBoolean()) {
      QueueState later = QueueState.of(session, definition.name());
      PackageReader.Load next =
          new PackageReader(definition, inspector, session).fromQueue(later, closedAt);
      round = round.plus(deliver(session, later, next, closedAt, ambiguous));
    }
    if (!ambiguous.isEmpty() && !outlet.answers().mayHold(ambiguous.size(), closedAt)) {
      throw RunException.failed(Failures.reasonBehind(ambiguous.get(0)));
    }
    return round;
  }

  private Round deliver(
      Session session,
      QueueState state,
      PackageReader.Load load,
      Instant closedAt,
      List<Exception> ambiguous) {
    outlet.open();
    if (!definition.to().text().startsWith("sql:")) {
      session.useHostZone();
    }
    GroupedPackage sorting =
        new GroupedPackage(definition, session, load, state.hasSidings(), closedAt);
    OutgoingBodies contents = new OutgoingBodies(definition, session, load.messages());
    Exception outage;
    try (Enlistment enlistment = new Enlistment(source, session)) {
      outage =
          new BatchSender(outlet, session, enlistment, contents, stopping, ambiguous)
              .deliver(sorting.parcels)
              .orElse(null);
    }
    // What has reached the receiver is committed, or one that fails now and then would get it for
    // ever.
    if (outage != null
        && sorting.parcels.stream().noneMatch(it -> it.delivered || it.failure != null)) {
      throw RunException.failed(Failures.reasonBehind(outage));
    }
    Counts counts =
        new PackageOutcomeWriter(this, session, load, contents).write(sorting, closedAt);
    if (load.taken() > state.taken()) {
      session.update(
          "update sluice_queue set taken = ? where process = ?", load.taken(), definition.name());
    }
    // Parcels that are left, and an instance that has just been opened, may be due at once.
    boolean leavesMore =
        sorting.parcels.stream().anyMatch(it -> !it.delivered)
            || (definition.collect() != null && definition.collect().timeout() != null);
    return new Round(true, counts, state, load.taken(), null, leavesMore, outage);
  }
}
