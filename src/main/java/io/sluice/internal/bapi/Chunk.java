package io.sluice.internal.bapi;

import java.util.List;

/** What travels in one exchange: some thousands of events, and then the verdicts on them. */
public final class Chunk {
  private final List<Event> events;
  private final Clerk clerk;
  private final Books books;
  private final Outlet outlet;
  private List<Verdict> verdicts = List.of();

  Chunk(List<Event> events, Clerk clerk, Books books, Outlet outlet) {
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
