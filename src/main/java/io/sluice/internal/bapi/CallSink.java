package io.sluice.internal.bapi;

import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import java.util.List;

/** Where the calls of one run go. */
@FunctionalInterface
interface CallSink {
  /** Makes the calls that are due, in order, books every event and commits. */
  void deliver(List<EventDecision> chunk, EventClassifier clerk);

  /** To be called once every event has been delivered. */
  default void finish() {}
}
