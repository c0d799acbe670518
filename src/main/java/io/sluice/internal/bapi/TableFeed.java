package io.sluice.internal.bapi;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.store.Identity;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.Snapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The events of a table or select. Each source is one sorted query, and they are merged by key. All
 * of them, and the rules, see the database as of one moment.
 */
final class TableFeed implements Feed {
  private final Plan plan;
  private final Settings settings;
  private final Snapshot snapshot;
  private final Sieve sieve;
  private final HeldSiblings siblings;
  private final SortedRows events;
  private final List<SortedRows> children = new ArrayList<>();
  private final Deque<Event> waiting = new ArrayDeque<>();

  /** Says which events are worth reading whole. */
  @FunctionalInterface
  interface Sieve {
    List<Event> wanted(Session session, List<Event> events);
  }

  /** The caller closes the snapshot. */
  TableFeed(Plan plan, Settings settings, Snapshot snapshot, HeldSiblings siblings, Sieve sieve) {
    this.plan = plan;
    this.settings = settings;
    this.snapshot = snapshot;
    this.siblings = siblings;
    this.sieve = sieve;
    events = new SortedRows(snapshot, plan.events(), null);
  }

  @Override
  public List<Event> next() {
    while (waiting.isEmpty() && events.hasRow()) {
      waiting.addAll(sieve.wanted(snapshot.session(), readEvents()));
    }
    List<Event> chunk = new ArrayList<>();
    long start = weight();
    while (!waiting.isEmpty() && weight() - start < plan.chunkWeight()) {
      Event event = waiting.remove();
      if (event.key != null) {
        addRows(event);
        siblings.check(event);
      }
      chunk.add(event);
    }
    plan.complete(snapshot.session(), chunk);
    return chunk;
  }

  private long weight() {
    long weight = 0;
    for (SortedRows rows : children) {
      weight += rows.weight();
    }
    return weight;
  }

  private List<Event> readEvents() {
    List<Event> read = new ArrayList<>();
    long start = events.weight();
    while (events.hasRow()
        && read.size() < settings.chunkRows()
        && events.weight() - start < plan.chunkWeight()) {
      @Nullable Object[] key = events.key();
      Event event = new Event(events.take());
      plan.readKey(event);
      while (event.key != null && events.hasRow() && isSame(events.key(), key)) {
        event.twins++;
        if (!isSame(events.take().values, event.line.values)) {
          event.fail(BapiErrors.duplicateKey(event.key));
        }
      }
      read.add(event);
    }
    return read;
  }

  private static boolean isSame(@Nullable Object[] a, @Nullable Object[] b) {
    for (int i = 0; i < a.length; i++) {
      if (!Identity.same(a[i], b[i])) {
        return false;
      }
    }
    return true;
  }

  private void addRows(Event event) {
    @Nullable Object[] key = new Object[plan.key().length];
    Arrays.setAll(key, i -> event.line.values[plan.key()[i]]);
    // Starting at the first event that is wanted spares most runs nearly all rows.
    while (children.size() < plan.events().children().size()) {
      children.add(new SortedRows(snapshot, plan.events().children().get(children.size()), key[0]));
    }
    long room = settings.limits().recordBytes();
    for (SortedRows rows : children) {
      List<Line> lines = new ArrayList<>(4);
      long before = rows.characters();
      while (rows.characters() - before <= room && rows.reaches(key)) {
        lines.add(rows.take());
      }
      room -= rows.characters() - before;
      event.line.children.add(lines);
    }
    if (room < 0) {
      event.line.children.clear();
      event.breakOff(BapiErrors.tooLarge());
    }
  }
}
