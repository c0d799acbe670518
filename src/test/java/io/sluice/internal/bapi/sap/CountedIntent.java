package io.sluice.internal.bapi.sap;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts how often a call is said to be leaving. */
record CountedIntent(AtomicInteger records) implements SapClient.Intent {
  @Override
  public long number() {
    return 1;
  }

  @Override
  public String eventKey() {
    return "key";
  }

  @Override
  public void record() {
    records.incrementAndGet();
  }
}
