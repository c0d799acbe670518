package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.run.state.Counts;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction of the packaging job has done so far.
 *
 * @param state how the queue stood before
 * @param taken the last place of the queue that has been dealt with
 * @param worked whether there is anything to commit
 * @param leavesMore whether it may have made work for the next transaction
 * @param nextWorkAt for an idle one, when there will be work even if no further message comes
 * @param outage the failure of the receiver that has kept the rest from being delivered
 * @param ambiguous the failures that may be their message's fault or the receiver's. There are none
 *     once the receiver has given any other answer
 * @param startedAt the {@link System#nanoTime} at its start
 */
public record TransactionOutcome(
    QueueState state,
    long taken,
    Counts counts,
    boolean worked,
    boolean leavesMore,
    @Nullable Instant nextWorkAt,
    @Nullable Exception outage,
    List<Exception> ambiguous,
    long startedAt)
    implements PackResult {

  /** Nothing has been done. */
  static TransactionOutcome idle(QueueState state, @Nullable Instant nextWorkAt) {
    return new TransactionOutcome(
        state,
        state.taken(),
        Counts.NONE,
        false,
        false,
        nextWorkAt,
        null,
        List.of(),
        System.nanoTime());
  }

  /** Instances have been put in order, and nothing has been sent. */
  static TransactionOutcome repaired(QueueState state) {
    return new TransactionOutcome(
        state, state.taken(), Counts.NONE, true, true, null, null, List.of(), System.nanoTime());
  }

  /**
   * This outcome with one more package. Messages of blocked keys are expected to fail again, so
   * their failures say nothing about the receiver.
   */
  TransactionOutcome plus(
      PackageContents contents, SendResults sent, Counts more, boolean madeWork) {
    List<Exception> unexplained =
        sent.receiverWorks() || !contents.isFromQueue()
            ? List.of()
            : Stream.concat(
                    ambiguous.stream(), sent.refused().stream().map(SendResults.Refused::failure))
                .toList();
    return new TransactionOutcome(
        state,
        contents.through(),
        counts.plus(more),
        true,
        worked || madeWork,
        null,
        sent.outage(),
        unexplained,
        startedAt);
  }

  /** False if only a new message or the passing of time could make more work. */
  boolean leavesWork() {
    return worked
        && (taken < state.recorded()
            || state.hasBlockedKeys()
            || state.oldestInstance() != null
            || leavesMore);
  }

  @Override
  public String toString() {
    return worked ? counts.toString() : "nothing to deliver";
  }
}
