package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.packaging.queue.QueuePositions;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.Enlistment;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/**
 * The steps of the route template {@code sluice-package-delivery}, for one process. Each takes what
 * the step before it has returned, and all work in one transaction. Not thread-safe.
 */
public final class DeliverySteps implements AutoCloseable {
  /** The code of the error of a message that the receiver has refused. */
  public static final String DELIVERY_FAILED = PackageOutcomeWriter.DELIVERY_FAILED;

  // The properties in which the exchange has its Session and its PackageCommit.
  static final String SESSION = "SluiceSession";
  static final String COMMIT = "SluiceCommit";

  private static final int INSTANCES_DISSOLVED_AT_ONCE = 100;

  private final PackageDefinition definition;
  private final MessageParser parser;
  private final ReceiverEndpoint receiver;
  private final Supplier<Instant> clock;
  private final BooleanSupplier stopping;
  private final @Nullable Long dryRunDelivery;
  private final PackageTimes times;
  private final AmbiguousAnswers answers = new AmbiguousAnswers();

  /**
   * Takes over the receiver, and closes it.
   *
   * @param dryRunDelivery null, except in a dry run, which finds the records that it holds by it
   */
  public DeliverySteps(
      PackageDefinition definition,
      MessageParser parser,
      ReceiverEndpoint receiver,
      Supplier<Instant> clock,
      BooleanSupplier stopping,
      @Nullable Long dryRunDelivery) {
    this.definition = definition;
    this.parser = parser;
    this.receiver = receiver;
    this.clock = clock;
    this.stopping = stopping;
    this.dryRunDelivery = dryRunDelivery;
    times = new PackageTimes(definition);
  }

  /** Looks without the lock. Gives an idle outcome if no transaction is needed now. */
  Optional<TransactionOutcome> idle(Session session) {
    return times.idle(positions(session).state(), clock.get());
  }

  /**
   * Locks the process, and reads its next package. Keys that are due go first, and their messages
   * never wait for a package to fill. If no package has closed, it gives the outcome instead.
   */
  public PackResult pack(@Body Closing closing, @ExchangeProperty(SESSION) Session session) {
    ProcessStates.lockForRun(session, definition.name());
    QueueState state = positions(session).state();
    Instant now = clock.get();
    Optional<TransactionOutcome> done =
        times.idle(state, now).or(() -> repairInstances(session, state, now));
    if (done.isPresent()) {
      return done.get();
    }
    PackageReader reader = new PackageReader(definition, parser, session);
    PackageContents contents =
        state.hasDueKeys() ? reader.fromDueKeys(state) : reader.fromQueue(state, now);
    if (!state.hasDueKeys() && closing == Closing.AFTER_WAIT) {
      Instant closesAt = times.closesAt(contents, state, now);
      if (closesAt.isAfter(now)) {
        return TransactionOutcome.idle(state, closesAt);
      }
    }
    return new ClosedPackage(contents, now, state, TransactionOutcome.idle(state, null));
  }

  /** Deals with instances that could never complete, in a transaction that sends nothing. */
  private Optional<TransactionOutcome> repairInstances(
      Session session, QueueState state, Instant now) {
    InstanceTable instances = new InstanceTable(session, definition.name());
    if (times.hasLeftoverInstances(state)) {
      Instant openedBy = Objects.requireNonNull(state.oldestInstance()).plus(Duration.ofDays(1));
      instances.openedBy(openedBy, INSTANCES_DISSOLVED_AT_ONCE).forEach(instances::dissolve);
    } else if (times.hasFutureInstances(state, now)) {
      instances.correctFutureTimes(now);
    } else {
      return Optional.empty();
    }
    return Optional.of(TransactionOutcome.repaired(state));
  }

  /** Camel asks this after a failed step too, so the body may be that of any step. */
  public boolean isPackage(@Body Object body) {
    return body instanceof ClosedPackage;
  }

  public GroupedPackage group(
      @Body ClosedPackage closed, @ExchangeProperty(SESSION) Session session) {
    return new PackageGrouper(definition, session).group(closed);
  }

  /**
   * Fails the run if an outage lets nothing through. After a later outage it goes on, so that what
   * has arrived is committed: a receiver that fails now and then would otherwise get the start of
   * the package again and again.
   */
  public SentPackage send(
      @Body GroupedPackage grouped, @ExchangeProperty(SESSION) Session session) {
    OutgoingBodies bodies = new OutgoingBodies(definition, session, grouped.closed().contents());
    SendResults results;
    try (Enlistment enlistment = receiver.enlistIn(session)) {
      results =
          new BatchSender(receiver, session, enlistment, stopping).send(grouped.outgoing(), bodies);
    }
    if (results.receiverWorks()) {
      answers.reset();
    }
    if (results.outage() != null && !results.anyAnswered()) {
      throw RunException.failed(Failures.reasonBehind(results.outage()));
    }
    return new SentPackage(grouped, results);
  }

  /** Writes what has become of each message, and moves the queue on. */
  public TransactionOutcome settle(
      @Body SentPackage sent, @ExchangeProperty(SESSION) Session session) {
    Counts counts =
        new PackageOutcomeWriter(definition, session, clock.get(), dryRunDelivery).write(sent);
    ClosedPackage closed = sent.grouped().closed();
    if (closed.contents().through() > closed.state().taken()) {
      positions(session).saveTaken(closed.contents().through());
    }
    // Messages that are left, and an instance that has just been opened, may be due at once.
    boolean leavesMore =
        !sent.results().allDelivered() || PackageTimes.timeoutOf(definition).isPresent();
    return closed.before().plus(closed.contents(), sent.results(), counts, leavesMore);
  }

  /**
   * A receiver may answer 404 or 500 for one message or for all. While it has given no other
   * answer, this adds a further package to the transaction. If none gets a different answer and too
   * many have been refused, the run fails. Nothing has been delivered then, so the rollback takes
   * back only the holding.
   */
  public PackResult packMore(
      @Body TransactionOutcome outcome, @ExchangeProperty(SESSION) Session session) {
    List<Exception> ambiguous = outcome.ambiguous();
    if (ambiguous.isEmpty()) {
      return outcome;
    }
    Instant now = clock.get();
    if (mayTryMore(outcome)) {
      QueueState state = positions(session).state();
      PackageContents next = new PackageReader(definition, parser, session).fromQueue(state, now);
      return new ClosedPackage(next, now, state, outcome);
    }
    if (!answers.mayHold(ambiguous.size(), now)) {
      throw RunException.failed(Failures.reasonBehind(ambiguous.get(0)));
    }
    return outcome;
  }

  private boolean mayTryMore(TransactionOutcome outcome) {
    return outcome.ambiguous().size() < AmbiguousAnswers.MOST_TRIED
        && outcome.outage() == null
        && outcome.taken() < outcome.state().recorded()
        && System.nanoTime() - outcome.startedAt() < BatchSender.LONGEST.toNanos()
        && !stopping.getAsBoolean();
  }

  public void commit(
      @Body TransactionOutcome outcome,
      @ExchangeProperty(SESSION) Session session,
      @ExchangeProperty(COMMIT) PackageCommit commit) {
    commit.commit(session, outcome);
  }

  /** Does what the route does before its commit, for a dry run, which has no routes. */
  public TransactionOutcome deliverUncommitted(Session session) {
    PackResult packed = pack(Closing.AT_ONCE, session);
    while (packed instanceof ClosedPackage closed) {
      packed = packMore(settle(send(group(closed, session), session), session), session);
    }
    return (TransactionOutcome) packed;
  }

  private QueuePositions positions(Session session) {
    return new QueuePositions(session, definition.name());
  }

  /** Closes the receiver, which opens again at its next use. */
  @Override
  public void close() {
    receiver.close();
  }
}
