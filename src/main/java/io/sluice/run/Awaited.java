package io.sluice.run;

import org.apache.camel.Exchange;

/** Marks an exchange whose sender answers for its failure, so that no route may hold it. */
public final class Awaited {
  private static final String ORIGIN = "SluiceAwaited";

  private Awaited() {}

  public static void mark(Exchange exchange) {
    exchange.setProperty(ORIGIN, exchange.getFromEndpoint());
  }

  /** A queue gives an exchange another origin, and then only a reply keeps the sender waiting. */
  public static boolean is(Exchange exchange) {
    Object origin = exchange.getProperty(ORIGIN);
    return origin != null
        && (origin.equals(exchange.getFromEndpoint()) || exchange.getPattern().isOutCapable());
  }
}
