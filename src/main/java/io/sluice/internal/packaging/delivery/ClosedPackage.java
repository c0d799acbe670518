package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.queue.QueueState;
import java.time.Instant;

/**
 * A package that waits for no further message, as the step {@code pack} gives it.
 *
 * @param state how the queue stood when it was read
 * @param before what its transaction had done before it
 */
public record ClosedPackage(
    PackageContents contents, Instant closedAt, QueueState state, TransactionOutcome before)
    implements PackResult {

  /** Camel's tracing logs this, so it has no payloads. */
  @Override
  public String toString() {
    return "%d messages, %d held records to try again"
        .formatted(contents.messages().size(), contents.retries().size());
  }
}
