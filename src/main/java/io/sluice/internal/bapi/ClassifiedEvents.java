package io.sluice.internal.bapi;

import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.EventSelection;
import java.util.List;

/**
 * The events of a chunk that have yet to be committed, with the decisions about them.
 *
 * @param edits what {@code Run.lock} returned when they were classified. If it returns anything
 *     else, an operator has acted since, and the decisions may be out of date
 */
public record ClassifiedEvents(
    List<EventDecision> decisions, EventSelection selection, long edits) {

  List<EventDecision> due() {
    return decisions.stream().filter(EventDecision::isDue).toList();
  }
}
