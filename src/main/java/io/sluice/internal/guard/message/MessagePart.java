package io.sluice.internal.guard.message;

import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.model.RecordTop;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * A record, and where it stands in its message.
 *
 * @param hash what it is known by when its file comes again, if it is from one
 */
record MessagePart(
    RecordTop top, StepScope outer, Exchange exchange, long number, @Nullable Long hash) {
  private static final int BITS_FOR_PARTS = 40;

  /** The same in each delivery of the message. */
  static long numberOf(RecordTop top, StepScope course, Exchange exchange) {
    long part =
        !top.isMessage()
                && exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) instanceof Integer index
            ? index
            : 0;
    return (course.split() << BITS_FOR_PARTS) | part;
  }
}
