package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Packaging;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.run.state.ClockSkew;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out whether the packaging job of a process has work, and when a package closes. */
record PackageTimes(PackageDefinition definition) {

  boolean hasWork(QueueState state, Instant now) {
    return !state.paused()
        && (state.hasQueuedMessages()
            || state.hasDueKeys()
            || hasLeftoverInstances(state)
            || hasFutureInstances(state, now)
            || nextTimeout(state).filter(it -> !it.isAfter(now)).isPresent());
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
  Instant closesAt(ClosedPackage read) {
    QueueState state = read.state();
    Instant now = read.closedAt();
    Packaging limits = definition.packaging();
    List<RecordedMessage> messages = read.messages();
    if (limits.longestWait().isZero()
        || messages.isEmpty()
        || messages.size() >= limits.messages()
        || read.through() < state.recorded()
        || messages.stream().mapToLong(RecordedMessage::bytes).sum() >= limits.bytes()
        || ClockSkew.isAhead(messages.get(0).receivedAt(), now)) {
      return now;
    }
    Instant first = messages.get(0).receivedAt();
    return Stream.of(
            Optional.of(first.plus(limits.longestWait())),
            definition.collectTimeout().map(first::plus),
            nextTimeout(state))
        .flatMap(Optional::stream)
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** When the oldest instance times out, if any does. */
  Optional<Instant> nextTimeout(QueueState state) {
    return definition
        .collectTimeout()
        .flatMap(it -> Optional.ofNullable(state.oldestInstance()).map(at -> at.plus(it)));
  }
}
