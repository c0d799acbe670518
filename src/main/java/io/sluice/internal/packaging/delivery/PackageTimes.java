package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Collect;
import io.sluice.internal.packaging.definition.PackageDefinition.Packaging;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.run.state.ClockSkew;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out whether the packaging job of a process has work, and when a package closes. */
record PackageTimes(PackageDefinition definition) {

  static Optional<Duration> timeoutOf(PackageDefinition definition) {
    return Optional.ofNullable(definition.collect()).map(Collect::timeout);
  }

  /** The outcome of a transaction that has nothing to do; empty if there may be work. */
  Optional<TransactionOutcome> idle(QueueState state, Instant now) {
    if (state.paused()) {
      return Optional.of(TransactionOutcome.idle(state, null));
    }
    Instant timeout = nextTimeout(state).orElse(null);
    boolean hasWork =
        state.hasQueuedMessages()
            || state.hasDueKeys()
            || hasLeftoverInstances(state)
            || hasFutureInstances(state, now)
            || (timeout != null && !timeout.isAfter(now));
    return hasWork ? Optional.empty() : Optional.of(TransactionOutcome.idle(state, timeout));
  }

  /** Whether instances are open although {@code collect} has been removed. */
  boolean hasLeftoverInstances(QueueState state) {
    return definition.collect() == null && state.oldestInstance() != null;
  }

  /** Whether a clock that was far ahead has opened the instances, which would never time out. */
  boolean hasFutureInstances(QueueState state, Instant now) {
    return state.oldestInstance() != null && ClockSkew.isAhead(state.oldestInstance(), now);
  }

  /** When a package from the queue closes, unless further messages fill it before. */
  Instant closesAt(PackageContents contents, QueueState state, Instant now) {
    Packaging limits = definition.packaging();
    List<RecordedMessage> messages = contents.messages();
    if (limits.longestWait().isZero()
        || messages.isEmpty()
        || messages.size() >= limits.messages()
        || contents.through() < state.recorded()
        || messages.stream().mapToLong(RecordedMessage::bytes).sum() >= limits.bytes()
        || ClockSkew.isAhead(messages.get(0).receivedAt(), now)) {
      return now;
    }
    Instant first = messages.get(0).receivedAt();
    return Stream.of(
            Optional.of(first.plus(limits.longestWait())),
            timeoutOf(definition).map(first::plus),
            nextTimeout(state))
        .flatMap(Optional::stream)
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** When the oldest instance times out, if any does. */
  private Optional<Instant> nextTimeout(QueueState state) {
    return timeoutOf(definition)
        .flatMap(it -> Optional.ofNullable(state.oldestInstance()).map(at -> at.plus(it)));
  }
}
