package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.Enlistment;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureScope;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the parcels of one package to the outlet, in order, and notes on each what has become of
 * it. After a failure it leaves out the later ones with that key; after an outage, all of them.
 */
final class BatchSender {
  private static final long SLICE_BYTES = 2_000_000;

  /** Operators wait for the package in hand, so one for a slow receiver is cut short. */
  static final Duration LONGEST = Duration.ofSeconds(15);

  private final ReceiverEndpoint outlet;
  private final Session session;
  private final Enlistment enlistment;
  private final OutgoingBodies contents;
  private final BooleanSupplier stopping;
  private final Set<String> stopped = new HashSet<>();
  private final long deadline = System.nanoTime() + LONGEST.toNanos();
  private final List<Exception> ambiguous;
  private boolean receiverWorks;
  private boolean begun;
  private @Nullable Exception outage;

  /**
   * Prepares it.
   *
   * @param ambiguous gathers the failures that may be a message's or the receiver's, and is emptied
   *     if the receiver proves to work
   */
  BatchSender(
      ReceiverEndpoint outlet,
      Session session,
      Enlistment enlistment,
      OutgoingBodies contents,
      BooleanSupplier stopping,
      List<Exception> ambiguous) {
    this.outlet = outlet;
    this.session = session;
    this.enlistment = enlistment;
    this.contents = contents;
    this.stopping = stopping;
    this.ambiguous = ambiguous;
  }

  /** Returns the outage that has ended the round, if one has. */
  Optional<Exception> deliver(List<OutgoingMessage> parcels) {
    int from = 0;
    while (from < parcels.size() && !isHalted()) {
      int to = from;
      for (long bytes = 0; to < parcels.size() && bytes < SLICE_BYTES; to++) {
        bytes += parcels.get(to).bytes;
      }
      List<OutgoingMessage> slice = parcels.subList(from, to);
      contents.fetch(slice);
      if (outlet.takesBatches()) {
        send(slice);
      } else {
        slice.forEach(parcel -> send(List.of(parcel)));
      }
      from = to;
    }
    if (receiverWorks) {
      ambiguous.clear();
      outlet.answers().reset();
    }
    return Optional.ofNullable(outage);
  }

  private boolean isHalted() {
    return outage != null
        || (begun && (stopping.getAsBoolean() || System.nanoTime() - deadline > 0));
  }

  /** A batch that fails is halved until the parcel at fault is alone. */
  private void send(List<OutgoingMessage> batch) {
    List<OutgoingMessage> open =
        stopped.isEmpty()
            ? batch
            : batch.stream().filter(it -> !stopped.contains(it.siding)).toList();
    if (open.isEmpty() || isHalted()) {
      return;
    }
    Exception failure = enlistment.attempt(() -> outlet.send(open, contents)).orElse(null);
    if (failure == null) {
      open.forEach(parcel -> parcel.delivered = true);
      begun = true;
      receiverWorks = true;
      return;
    }
    FailureScope scope = outlet.scopeOf(failure, session);
    boolean unclear = AmbiguousAnswers.include(failure, scope);
    if (scope.concernsAllRecords() && !unclear) {
      outage = failure;
    } else if (open.size() == 1) {
      fail(open.get(0), failure, unclear);
    } else {
      send(open.subList(0, open.size() / 2));
      send(open.subList(open.size() / 2, open.size()));
    }
  }

  private void fail(OutgoingMessage parcel, Exception failure, boolean unclear) {
    parcel.failure = failure;
    stopped.add(parcel.siding);
    begun = true;
    if (unclear) {
      ambiguous.add(failure);
    } else {
      receiverWorks = true;
    }
  }
}
