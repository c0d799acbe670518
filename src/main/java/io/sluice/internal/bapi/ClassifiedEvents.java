package io.sluice.internal.bapi;

import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.EventSelection;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Some events of a pass with the decisions about them. This is the body between the steps of the
 * route.
 *
 * @param edits what {@code Run.lock} returned when they were classified. If it returns anything
 *     else, an operator has acted since, and the decisions may be out of date
 * @param decidedAt the time at which they count as held. It lies before the answer to their call,
 *     by which {@code calls settle} tells the call's record from that of a later version
 */
public record ClassifiedEvents(
    List<EventDecision> decisions, EventSelection selection, long edits, Instant decidedAt) {
  ClassifiedEvents map(UnaryOperator<EventDecision> step) {
    return new ClassifiedEvents(decisions.stream().map(step).toList(), selection, edits, decidedAt);
  }

  /** The same, after the calls that were due have been made. */
  ClassifiedEvents delivered() {
    return map(it -> it.isDue() ? it.withStatus(EventDecision.Status.DELIVERED) : it);
  }

  List<EventDecision> due() {
    return decisions.stream().filter(EventDecision::isDue).toList();
  }

  /** Camel's tracing shows this, so it has no data of the events. */
  @Override
  public String toString() {
    return decisions.size() + " events";
  }
}
