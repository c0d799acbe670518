package io.sluice.internal.bapi;

import io.sluice.internal.bapi.events.EventDecision;
import java.util.List;

/**
 * A chunk on its way into the flat file.
 *
 * @param due the events of the chunk that get a call, numbered consecutively from {@code
 *     firstNumber}
 */
public record NumberedCalls(ClassifiedEvents events, List<EventDecision> due, long firstNumber) {
  @Override
  public String toString() {
    return due.size() + " calls of " + events;
  }
}
