package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.packaging.queue.QueuePositions;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.transacted.Enlistment;
import io.sluice.internal.store.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/**
 * The steps of the route template {@code sluice-package-delivery}, for one process. Each takes what
 * the step before it has returned, and all work in one transaction. Thread-safe.
 */
public final class DeliverySteps {
  /** The property in which the exchange has its {@link DeliveryTransaction}. */
  static final String TRANSACTION = "SluiceTransaction";

  private static final int INSTANCES_DISSOLVED_AT_ONCE = 100;

  private final PackageDefinition definition;
  private final MessageParser parser;

  private final Supplier<Instant> clock;
  private final BooleanSupplier stopping;
  private final @Nullable Long dryRunDelivery;
  private final PackageTimes times;
  private final AmbiguousAnswers answers = new AmbiguousAnswers();

  /**
   * All partitions share one.
   *
   * @param dryRunDelivery null, except in a dry run, which finds the records that it holds by it
   */
  public DeliverySteps(
      PackageDefinition definition,
      MessageParser parser,
      Supplier<Instant> clock,
      BooleanSupplier stopping,
      @Nullable Long dryRunDelivery) {
    this.definition = definition;
    this.parser = parser;

    this.clock = clock;
    this.stopping = stopping;
    this.dryRunDelivery = dryRunDelivery;
    times = new PackageTimes(definition);
  }

  /** Reads how the partition stands. Without its lock, the answer is only a hint. */
  boolean findsWork(DeliveryTransaction transaction) {
    QueueState state = positions(transaction.session()).state(transaction.partition());
    transaction.startFrom(state);
    boolean hasWork = times.hasWork(state, clock.get());
    if (!hasWork && !state.paused()) {
      times.nextTimeout(state).ifPresent(transaction::idleUntil);
    }
    return hasWork;
  }

  /**
   * Locks the partition, and reads its next package. Keys that are due go first, and their messages
   * never wait for a package to fill. Null if no package has closed.
   */
  public @Nullable ClosedPackage pack(
      @ExchangeProperty(TRANSACTION) DeliveryTransaction transaction) {
    Session session = transaction.session();
    if (!positions(session).lockPartition(transaction.partition())) {
      return null;
    }
    takeUp(transaction);
    if (!findsWork(transaction)) {
      return null;
    }
    QueueState state = transaction.before();
    Instant now = clock.get();
    transaction.instances().dropUnless(state.version());
    if (repairInstances(session, state, now)) {
      positions(session).saveTaken(state, state.taken());
      transaction.noteWritten(Counts.NONE);
      return null;
    }
    PackageReader reader = new PackageReader(definition, parser, transaction);
    if (state.hasDueKeys()) {
      return reader.fromDueKeys(state, now);
    }
    ClosedPackage next = reader.fromQueue(state, now);
    Instant closesAt = transaction.flushes() ? now : times.closesAt(next);
    if (closesAt.isAfter(now)) {
      transaction.idleUntil(closesAt);
      return null;
    }
    return next;
  }

  /**
   * Completes a package that a further database has committed and Sluice's has not, and has the
   * next one coordinated. With the global switch off, a commit also records its message, and so is
   * one of the whole process.
   */
  void takeUp(DeliveryTransaction transaction) {
    String name =
        definition.mode() == PackageDefinition.Mode.UNRECORDED
            ? definition.name()
            : ProcessStates.partitionName(definition.name(), transaction.partition());
    if (transaction.session().completeCommits(name)) {
      transaction.noteWritten(Counts.NONE);
    }
    if (transaction.isCoordinated()) {
      transaction.session().coordinate(name);
    }
  }

  /** Deals with instances that could never complete, and tells whether there were any. */
  private boolean repairInstances(Session session, QueueState state, Instant now) {
    InstanceTable instances = new InstanceTable(session, definition.name());
    if (times.hasLeftoverInstances(state)) {
      Instant openedBy = Objects.requireNonNull(state.oldestInstance()).plus(Duration.ofDays(1));
      instances
          .openedBy(state.partition(), openedBy, INSTANCES_DISSOLVED_AT_ONCE)
          .forEach(instances::dissolve);
      return true;
    } else if (times.hasFutureInstances(state, now)) {
      instances.correctFutureTimes(state.partition(), now);
      return true;
    }
    return false;
  }

  public GroupedPackage group(
      @Body ClosedPackage closed, @ExchangeProperty(TRANSACTION) DeliveryTransaction transaction) {
    return new PackageGrouper(definition, transaction.session(), transaction.instances())
        .group(closed);
  }

  public SentPackage send(
      @Body GroupedPackage grouped,
      @ExchangeProperty(TRANSACTION) DeliveryTransaction transaction) {
    Session session = transaction.session();
    ReceiverEndpoint receiver = transaction.receiver();
    try (Enlistment enlistment = transaction.enlistReceiver()) {
      SentPackage sent =
          new BatchSender(receiver, enlistment, stopping)
              .send(
                  grouped,
                  new OutgoingBodies(
                      definition, session, transaction.instances(), grouped.closed()));
      if (sent.receiverWorks()) {
        answers.reset();
      }
      return sent;
    }
  }

  /** Writes what has become of each message, and moves the queue on. */
  public Counts settle(
      @Body SentPackage sent, @ExchangeProperty(TRANSACTION) DeliveryTransaction transaction) {
    Session session = transaction.session();
    Counts counts =
        new PackageOutcomeWriter(
                definition, session, transaction.instances(), clock.get(), dryRunDelivery)
            .write(sent);
    long through = sent.grouped().closed().through();
    transaction.instances().validAt(positions(session).saveTaken(transaction.before(), through));
    // Messages that are left, and an instance that has just been opened, may be due at once.
    boolean leavesMore =
        !sent.refused().isEmpty()
            || !sent.unsent().isEmpty()
            || definition.collectTimeout().isPresent();
    transaction.noteWritten(counts);
    transaction.noteSettled(sent, leavesMore);
    return counts;
  }

  /**
   * A receiver may answer 404 or 500 for one message or for all. While it has given no other
   * answer, this adds a further package to the transaction. If none gets a different answer and too
   * many have been refused, the run fails. Nothing has been delivered then, so the rollback takes
   * back only the holding.
   */
  public @Nullable ClosedPackage packMore(
      @ExchangeProperty(TRANSACTION) DeliveryTransaction transaction) {
    List<Exception> ambiguous = transaction.ambiguous();
    if (ambiguous.isEmpty()) {
      return null;
    }
    Session session = transaction.session();
    if (transaction.mayTryMore() && !stopping.getAsBoolean()) {
      return new PackageReader(definition, parser, transaction)
          .fromQueue(positions(session).state(transaction.partition()), clock.get());
    }
    if (!answers.mayHold(ambiguous.size(), clock.get())) {
      throw RunException.failed(Failures.reasonBehind(ambiguous.get(0)));
    }
    return null;
  }

  public void commit(@ExchangeProperty(TRANSACTION) DeliveryTransaction transaction) {
    transaction.end();
  }

  /**
   * For a dry run, which has no routes: delivers all that waits, and commits nothing.
   *
   * @return how many messages have been held
   */
  public long deliverUncommitted(Session session, ReceiverEndpoint receiver) {
    positions(session).lockProcess();
    long held = 0;
    for (QueueState state : positions(session).states()) {
      DeliveryTransaction each;
      do {
        each =
            new DeliveryTransaction(
                session,
                state.partition(),
                receiver,
                new InstanceCache(),
                true,
                (counts, inBacklog) -> {});
        for (ClosedPackage next = pack(each); next != null; next = packMore(each)) {
          held += settle(send(group(next, each), each), each).held();
        }
      } while (each.hasWorked());
    }
    return held;
  }

  private QueuePositions positions(Session session) {
    return new QueuePositions(session, definition.name());
  }
}
