package io.sluice.bapi;

import io.sluice.process.Settings;
import io.sluice.run.Delivery;
import io.sluice.store.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The events of a delivery in the order of their keys, from some position on. */
final class FileFeed implements Feed {
  /** A parsed event needs several times the memory of its text. */
  private static final int WEIGHT_PER_CHARACTER = 4;

  private final Plan plan;
  private final Session session;
  private final Delivery delivery;
  private final SortedRecords records;
  private final JsonEvents events;
  private final int chunkRows;
  private long position;
  private @Nullable Event coming;

  FileFeed(Plan plan, Session session, Delivery delivery, Settings settings, JsonEvents events) {
    this.plan = plan;
    this.session = session;
    this.delivery = delivery;
    records = new SortedRecords(plan.definition(), settings, delivery);
    chunkRows = settings.chunkRows();
    this.events = events;
  }

  void skip(long count) {
    while (position < count && records.next() != null) {
      position++;
    }
  }

  /** A key that comes again starts a chunk, so that it finds what has become of the first. */
  @Override
  public List<Event> next() {
    List<Event> chunk = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    long weight = 0;
    while (chunk.size() < chunkRows && weight < plan.chunkWeight()) {
      Event event = coming == null ? read() : coming;
      coming = null;
      if (event == null) {
        break;
      }
      String text = Objects.requireNonNull(event.delivered).text();
      Event last = chunk.isEmpty() ? null : chunk.get(chunk.size() - 1);
      if (last != null && text.equals(Objects.requireNonNull(last.delivered).text())) {
        last.twins++;
      } else if (seen.add(Objects.requireNonNullElse(event.key, text))) {
        chunk.add(event);
        weight += (long) WEIGHT_PER_CHARACTER * text.length();
      } else {
        coming = event;
        break;
      }
    }
    plan.complete(session, chunk);
    return chunk;
  }

  private @Nullable Event read() {
    SortedRecords.Entry entry = records.next();
    if (entry == null) {
      return null;
    }
    JsonEvents.Parsed parsed = JsonEvents.Parsed.of(entry.text());
    return events.of(
        new Event.Delivered(
            delivery.name(),
            delivery.id(),
            entry.line(),
            ++position,
            entry.text(),
            parsed.members()),
        parsed.fault());
  }

  @Override
  public void close() {
    records.close();
  }
}
