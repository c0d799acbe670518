package io.sluice.internal.bapi;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts how often a call is said to be leaving. */
record CountedIntent(AtomicInteger records) implements Sap.Intent {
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
