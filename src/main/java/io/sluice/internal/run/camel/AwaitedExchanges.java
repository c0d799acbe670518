package io.sluice.internal.run.camel;

import java.util.Objects;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/** Marks an exchange whose sender answers for its failure, so that no route may hold it. */
public final class AwaitedExchanges {
  private static final String KEY = "SluiceAwaited";

  /** Not a plain property, which a held record would have to store. */
  private record Mark(@Nullable Endpoint origin) implements SafeCopyProperty {
    @Override
    public SafeCopyProperty safeCopy() {
      return this;
    }
  }

  private AwaitedExchanges() {}

  public static void mark(Exchange exchange) {
    exchange.getExchangeExtension().setSafeCopyProperty(KEY, new Mark(exchange.getFromEndpoint()));
  }

  /** A queue gives an exchange another origin, and then only a reply keeps the sender waiting. */
  public static boolean is(Exchange exchange) {
    Mark mark = exchange.getExchangeExtension().getSafeCopyProperty(KEY, Mark.class);
    return mark != null
        && (Objects.equals(mark.origin(), exchange.getFromEndpoint())
            || exchange.getPattern().isOutCapable());
  }
}
