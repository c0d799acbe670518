package io.sluice.internal.bapi;

import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import java.util.List;

/** What travels in one exchange: some thousands of events, and then the verdicts on them. */
public final class EventChunk {
  private final List<BusinessEvent> events;
  private final EventClassifier clerk;
  private final EventResults books;
  private final CallSink outlet;
  private List<EventDecision> verdicts = List.of();

  EventChunk(
      List<BusinessEvent> events, EventClassifier clerk, EventResults books, CallSink outlet) {
    this.events = events;
    this.clerk = clerk;
    this.books = books;
    this.outlet = outlet;
  }

  void judge() {
    books.lock();
    verdicts = clerk.judge(events);
  }

  void deliver() {
    outlet.deliver(verdicts, clerk);
  }

  @Override
  public String toString() {
    return events.size() + " events";
  }
}
