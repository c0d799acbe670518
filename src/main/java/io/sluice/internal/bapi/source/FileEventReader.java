package io.sluice.internal.bapi.source;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The events of a delivery in the order of their keys, from some position on. */
public final class FileEventReader implements EventReader {
  /** A parsed event needs several times the memory of its text. */
  private static final int WEIGHT_PER_CHARACTER = 4;

  private final BoundDefinition plan;
  private final Session session;
  private final Delivery delivery;
  private final SortedJsonRecords records;
  private final JsonEvents events;
  private final int chunkRows;
  private long position;
  private boolean ended;
  private @Nullable BusinessEvent coming;
  private @Nullable BusinessEvent ahead;

  /** The differing events with the key in hand, of which there may be any number. */
  private final ScratchFile scratch = new ScratchFile();

  private final ScratchFile.Texts versions = scratch.newMap();
  private long versionCount;
  private long nextVersion;
  private @Nullable JsonNode lastVersion;

  /** An event as it waits among the versions. */
  private record Version(long line, long position, int twins, String text) {}

  public FileEventReader(
      BoundDefinition plan,
      Session session,
      Delivery delivery,
      Settings settings,
      JsonEvents events) {
    this.plan = plan;
    this.session = session;
    this.delivery = delivery;
    records = new SortedJsonRecords(plan.definition(), settings, delivery);
    chunkRows = settings.chunkRows();
    this.events = events;
  }

  public void skip(long count) {
    while (position < count && records.next() != null) {
      position++;
    }
  }

  /** The last event with a key starts a chunk, so that it finds what has become of the others. */
  @Override
  public List<BusinessEvent> next() {
    List<BusinessEvent> chunk = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    long weight = 0;
    while (chunk.size() < chunkRows && weight < plan.chunkWeight()) {
      BusinessEvent event = coming == null ? nextVersion() : coming;
      coming = null;
      if (event == null) {
        break;
      }
      String text = textOf(event);
      if (seen.add(Objects.requireNonNullElse(event.key, text)) || event.lastVersion != null) {
        chunk.add(event);
        weight += (long) WEIGHT_PER_CHARACTER * text.length();
      } else if (event.key == null) {
        // Its record stands for it, so it only has to be counted.
        chunk.get(chunk.size() - 1).twins += 1 + event.twins;
      } else {
        coming = event;
        break;
      }
    }
    plan.complete(session, chunk);
    return chunk;
  }

  /** Where a key comes several times, each of its events but the last knows the last. */
  private @Nullable BusinessEvent nextVersion() {
    if (nextVersion == versionCount) {
      BusinessEvent event = readWithTwins();
      if (event == null || !isFollowedByItsKey(event)) {
        return event;
      }
      readVersions(event);
    }
    Version version =
        StrictJson.read(
            Objects.requireNonNull(versions.get(Long.toString(nextVersion++))), Version.class);
    BusinessEvent event = eventOf(version.line(), version.position(), version.text());
    event.twins = version.twins();
    event.lastVersion = nextVersion < versionCount ? lastVersion : null;
    return event;
  }

  private boolean isFollowedByItsKey(BusinessEvent event) {
    return event.key != null && ahead != null && event.key.equals(ahead.key);
  }

  private void readVersions(BusinessEvent first) {
    nextVersion = 0;
    versionCount = 0;
    for (BusinessEvent event = first;
        event != null;
        event = isFollowedByItsKey(event) ? readWithTwins() : null) {
      BusinessEvent.Delivered delivered = Objects.requireNonNull(event.delivered);
      versions.put(
          Long.toString(versionCount++),
          StrictJson.storable(
              new Version(delivered.line(), delivered.position(), event.twins, delivered.text())));
      lastVersion = delivered.members();
    }
  }

  private @Nullable BusinessEvent readWithTwins() {
    BusinessEvent event = ahead == null ? read() : ahead;
    ahead = event == null ? null : read();
    while (event != null && ahead != null && textOf(ahead).equals(textOf(event))) {
      event.twins++;
      ahead = read();
    }
    return event;
  }

  private static String textOf(BusinessEvent event) {
    return Objects.requireNonNull(event.delivered).text();
  }

  private @Nullable BusinessEvent read() {
    SortedJsonRecords.Entry entry = ended ? null : records.next();
    ended = entry == null;
    return entry == null ? null : eventOf(entry.line(), ++position, entry.text());
  }

  private BusinessEvent eventOf(long line, long number, String text) {
    JsonEvents.Parsed parsed = JsonEvents.Parsed.of(text);
    return events.of(
        new BusinessEvent.Delivered(
            delivery.name(), delivery.id(), line, number, text, parsed.members()),
        parsed.fault());
  }

  @Override
  public void close() {
    try (scratch) {
      records.close();
    }
  }
}
