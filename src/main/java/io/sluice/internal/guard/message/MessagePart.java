package io.sluice.internal.guard.message;

import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.model.RecordTop;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;

/**
 * A record, and where it stands in its message.
 *
 * @param outer the scope around it
 * @param number the same in each delivery of the message
 * @param isLast whether its split has no further part
 */
record MessagePart(RecordTop top, StepScope outer, Exchange exchange, long number, boolean isLast) {
  private static final int BITS_FOR_PARTS = 40;

  static MessagePart of(RecordTop top, StepScope outer, Exchange exchange) {
    long index =
        !top.isMessage()
                && exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) instanceof Integer it
            ? it
            : 0;
    boolean isLast =
        !top.isMessage()
            && Boolean.TRUE.equals(exchange.getProperty(ExchangePropertyKey.SPLIT_COMPLETE));
    return new MessagePart(top, outer, exchange, (outer.split() << BITS_FOR_PARTS) | index, isLast);
  }

  /** The number of the split that the record of this number is in. */
  static long splitOf(long number) {
    return number >> BITS_FOR_PARTS;
  }
}
