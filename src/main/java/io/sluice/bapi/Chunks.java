package io.sluice.bapi;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** The events of some passes, one after the other. */
final class Chunks implements Iterator<Chunk> {
  private final Deque<Pass> passes;
  private final Books books;
  private final Outlet outlet;
  private List<Event> coming = List.of();

  Chunks(List<Pass> passes, Books books, Outlet outlet) {
    this.passes = new ArrayDeque<>(passes);
    this.books = books;
    this.outlet = outlet;
  }

  @Override
  public boolean hasNext() {
    while (coming.isEmpty() && !passes.isEmpty()) {
      coming = passes.element().feed().next();
      if (coming.isEmpty()) {
        passes.remove();
      }
    }
    return !coming.isEmpty();
  }

  @Override
  public Chunk next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Chunk chunk = new Chunk(coming, passes.element().clerk(), books, outlet);
    coming = List.of();
    return chunk;
  }
}
