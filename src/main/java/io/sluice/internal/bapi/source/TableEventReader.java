package io.sluice.internal.bapi.source;

import io.sluice.internal.bapi.calls.BapiErrors;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.mapping.EventRow;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.SnapshotSession;
import io.sluice.internal.store.table.RowIdentity;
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
public final class TableEventReader implements EventReader {
  private final BoundDefinition plan;
  private final Settings settings;
  private final SnapshotSession snapshot;
  private final Sieve sieve;
  private final HeldSiblings siblings;
  private final SortedTableRows events;
  private final List<SortedTableRows> children = new ArrayList<>();
  private final Deque<BusinessEvent> waiting = new ArrayDeque<>();

  /** Says which events are worth reading whole. */
  @FunctionalInterface
  public interface Sieve {
    List<BusinessEvent> wanted(Session session, List<BusinessEvent> events);
  }

  /** The caller closes the snapshot. */
  public TableEventReader(
      BoundDefinition plan,
      Settings settings,
      SnapshotSession snapshot,
      HeldSiblings siblings,
      Sieve sieve) {
    this.plan = plan;
    this.settings = settings;
    this.snapshot = snapshot;
    this.siblings = siblings;
    this.sieve = sieve;
    events = new SortedTableRows(snapshot, plan.events(), null);
  }

  @Override
  public List<BusinessEvent> next() {
    while (waiting.isEmpty() && events.hasRow()) {
      waiting.addAll(sieve.wanted(snapshot.session(), readEvents()));
    }
    List<BusinessEvent> chunk = new ArrayList<>();
    long start = weight();
    while (!waiting.isEmpty() && weight() - start < plan.chunkWeight()) {
      BusinessEvent event = waiting.remove();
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
    for (SortedTableRows rows : children) {
      weight += rows.weight();
    }
    return weight;
  }

  private List<BusinessEvent> readEvents() {
    List<BusinessEvent> read = new ArrayList<>();
    long start = events.weight();
    while (events.hasRow()
        && read.size() < settings.chunkRows()
        && events.weight() - start < plan.chunkWeight()) {
      @Nullable Object[] key = events.key();
      BusinessEvent event = new BusinessEvent(events.take());
      plan.readKey(event);
      while (event.key != null && events.hasRow() && isSame(events.key(), key)) {
        event.twins++;
        if (!isSame(events.take().values(), event.line.values())) {
          event.fail(BapiErrors.duplicateKey(event.key));
        }
      }
      read.add(event);
    }
    return read;
  }

  private static boolean isSame(@Nullable Object[] a, @Nullable Object[] b) {
    for (int i = 0; i < a.length; i++) {
      if (!RowIdentity.same(a[i], b[i])) {
        return false;
      }
    }
    return true;
  }

  private void addRows(BusinessEvent event) {
    @Nullable Object[] key = new Object[plan.key().length];
    Arrays.setAll(key, i -> event.line.get(plan.key()[i]));
    // Starting at the first event that is wanted spares most runs nearly all rows.
    while (children.size() < plan.events().children().size()) {
      children.add(
          new SortedTableRows(snapshot, plan.events().children().get(children.size()), key[0]));
    }
    long room = settings.limits().recordBytes();
    for (SortedTableRows rows : children) {
      List<EventRow> lines = new ArrayList<>(4);
      long before = rows.characters();
      while (rows.characters() - before <= room && rows.reaches(key)) {
        lines.add(rows.take());
      }
      room -= rows.characters() - before;
      event.line.addChildren(lines);
    }
    if (room < 0) {
      event.line.dropChildren();
      event.breakOff(BapiErrors.tooLarge());
    }
  }
}
