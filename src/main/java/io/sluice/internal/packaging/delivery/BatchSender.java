package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.packaging.receiver.ReceiverMessage;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.transacted.Enlistment;
import io.sluice.internal.store.failure.FailureScope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends the messages of one package to the receiver, in order, and each attempt under a savepoint.
 * After a message is refused it leaves out the later ones with that key, and after an outage all
 * later ones.
 */
final class BatchSender {
  /** Operators' actions wait for the current package, so a slow receiver gets only so long. */
  static final Duration LONGEST = Duration.ofSeconds(15);

  /** About so many bytes of bodies are in memory at once. */
  private static final long SLICE_BYTES = 2_000_000;

  private final ReceiverEndpoint receiver;

  private final Enlistment enlistment;
  private final BooleanSupplier stopping;
  private final long deadline = System.nanoTime() + LONGEST.toNanos();
  private final List<OutgoingMessage> delivered = new ArrayList<>();
  private final List<SentPackage.Refused> refused = new ArrayList<>();
  private final List<OutgoingMessage> unsent = new ArrayList<>();
  private final Set<String> refusedKeys = new HashSet<>();
  private boolean receiverWorks;
  private @Nullable Exception outage;

  private record WithBody(OutgoingMessage message, ReceiverMessage body) {}

  BatchSender(ReceiverEndpoint receiver, Enlistment enlistment, BooleanSupplier stopping) {
    this.receiver = receiver;

    this.enlistment = enlistment;
    this.stopping = stopping;
  }

  /**
   * Fails the run if an outage lets nothing through. After a later outage it returns, so that what
   * has arrived is committed: a receiver that fails now and then would otherwise get the start of
   * the package again and again.
   */
  SentPackage send(GroupedPackage grouped, OutgoingBodies bodies) {
    List<OutgoingMessage> outgoing = grouped.outgoing();
    int from = 0;
    while (from < outgoing.size() && !isCutShort()) {
      int to = from;
      for (long bytes = 0; to < outgoing.size() && bytes < SLICE_BYTES; to++) {
        bytes += outgoing.get(to).bytes();
      }
      List<WithBody> slice = withBodies(outgoing.subList(from, to), bodies);
      if (receiver.takesBatches()) {
        sendBatch(slice);
      } else {
        slice.forEach(one -> sendBatch(List.of(one)));
      }
      from = to;
    }
    if (outage != null && !isAnyAnswered()) {
      throw RunException.failed(Failures.reasonBehind(outage));
    }
    unsent.addAll(outgoing.subList(from, outgoing.size()));
    return new SentPackage(grouped, delivered, refused, unsent, receiverWorks, outage);
  }

  private static List<WithBody> withBodies(List<OutgoingMessage> slice, OutgoingBodies bodies) {
    List<ReceiverMessage> made = bodies.of(slice);
    return IntStream.range(0, slice.size())
        .mapToObj(i -> new WithBody(slice.get(i), made.get(i)))
        .toList();
  }

  /** Unless there is an outage, at least one message gets its answer, so the job makes progress. */
  private boolean isCutShort() {
    return outage != null
        || (isAnyAnswered() && (stopping.getAsBoolean() || System.nanoTime() - deadline > 0));
  }

  private boolean isAnyAnswered() {
    return !delivered.isEmpty() || !refused.isEmpty();
  }

  /** A batch that fails is halved until the message at fault is alone. */
  private void sendBatch(List<WithBody> candidates) {
    boolean cutShort = isCutShort();
    List<WithBody> batch = new ArrayList<>(candidates.size());
    for (WithBody it : candidates) {
      if (cutShort || refusedKeys.contains(it.message().orderingKey())) {
        unsent.add(it.message());
      } else {
        batch.add(it);
      }
    }
    if (batch.isEmpty()) {
      return;
    }
    List<ReceiverMessage> bodies = batch.stream().map(WithBody::body).toList();
    Exception failure = enlistment.attempt(() -> receiver.send(bodies)).orElse(null);
    if (failure == null) {
      batch.forEach(it -> delivered.add(it.message()));
      receiverWorks = true;
    } else {
      handleFailure(batch, failure);
    }
  }

  private void handleFailure(List<WithBody> batch, Exception failure) {
    FailureScope scope = receiver.scopeOf(failure, enlistment.lastFailed());
    boolean ambiguous = AmbiguousAnswers.include(failure, scope);
    if (scope.concernsAllRecords() && !ambiguous) {
      outage = failure;
      batch.forEach(it -> unsent.add(it.message()));
    } else if (batch.size() == 1) {
      OutgoingMessage message = batch.get(0).message();
      refused.add(new SentPackage.Refused(message, failure));
      refusedKeys.add(message.orderingKey());
      receiverWorks |= !ambiguous;
    } else {
      sendBatch(batch.subList(0, batch.size() / 2));
      sendBatch(batch.subList(batch.size() / 2, batch.size()));
    }
  }
}
