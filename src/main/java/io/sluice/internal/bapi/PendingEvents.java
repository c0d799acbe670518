package io.sluice.internal.bapi;

import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/**
 * The events of a chunk that have yet to be sent to SAP or recorded. Each call is committed by
 * itself, and operators can act between two commits, so the decisions are checked as they are taken
 * out.
 */
public final class PendingEvents {
  private final ClassifiedEvents chunk;
  private final Deque<EventDecision> queue;
  private final EventClassifier classifier;
  private final Predicate<EventDecision> needsSap;

  PendingEvents(
      ClassifiedEvents chunk, EventClassifier classifier, Predicate<EventDecision> needsSap) {
    this.chunk = chunk;
    this.classifier = classifier;
    this.needsSap = needsSap;
    queue = new ArrayDeque<>(chunk.decisions());
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  /**
   * Takes out the next event if it needs SAP, or else all events up to the next one that does.
   *
   * @param edits what the run's lock has just returned
   */
  ClassifiedEvents next(long edits, Instant now) {
    List<EventDecision> taken = new ArrayList<>();
    while (!queue.isEmpty()) {
      EventDecision decision = queue.element();
      if (edits != chunk.edits() && decision.event().source().mayHaveRecord()) {
        decision = classifier.reclassify(decision.event(), chunk.selection());
      }
      if (needsSap.test(decision)) {
        if (taken.isEmpty()) {
          queue.remove();
          taken.add(decision);
        }
        break;
      }
      queue.remove();
      taken.add(decision);
    }
    return new ClassifiedEvents(taken, chunk.selection(), edits, now);
  }

  @Override
  public String toString() {
    return queue.size() + " pending events";
  }
}
