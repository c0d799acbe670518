package io.sluice.internal.bapi.source;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventOrigin;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.bapi.events.ParsedJson;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.support.ScratchFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the events of a delivered file in the order of their keys. */
final class FileEventReader implements Source<BusinessEvent> {
  /** A parsed event needs several times the memory of its text. */
  private static final int WEIGHT_PER_CHARACTER = 4;

  private final Delivery delivery;
  private final SortedJsonRecords records;
  private final JsonEvents events;
  private final int chunkRows;
  private final long chunkWeight;
  private final long done;
  private long position;
  private boolean ended;

  /** An event that did not fit into the last chunk. */
  private @Nullable BusinessEvent leftOver;

  /** The next event of the file, which is read early to see whether it has the same key. */
  private @Nullable BusinessEvent lookAhead;

  // The differing events with the current key. They are kept on disk, since there may be many.
  private final ScratchFile scratch = new ScratchFile();
  private final ScratchFile.Texts versions = scratch.newMap();
  private long versionCount;
  private long nextVersion;
  private @Nullable JsonNode lastVersion;

  private record Version(long line, long position, int copies, String text) {}

  /** Starts after {@code done} events, which an interrupted run has dealt with. */
  FileEventReader(
      BoundDefinition bound, Settings settings, Delivery delivery, long done, JsonEvents events) {
    this.delivery = delivery;
    this.events = events;
    chunkRows = settings.chunkRows();
    chunkWeight = bound.chunkWeight();
    records = new SortedJsonRecords(bound.definition(), settings, delivery);
    this.done = done;
  }

  /**
   * The last of several events with one key starts a new chunk, so that it is classified after the
   * others have been sent or held.
   */
  @Override
  public List<BusinessEvent> next() {
    while (position < done && records.next() != null) {
      position++;
    }
    List<BusinessEvent> chunk = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    long weight = 0;
    while (chunk.size() < chunkRows && weight < chunkWeight) {
      BusinessEvent event = leftOver == null ? nextVersion() : leftOver;
      leftOver = null;
      if (event == null) {
        break;
      }
      String text = originOf(event).text();
      if (seen.add(Objects.requireNonNullElse(event.key(), text)) || event.lastVersion() != null) {
        chunk.add(event);
        weight += (long) WEIGHT_PER_CHARACTER * text.length();
      } else if (event.key() == null) {
        // An equal event without a key is in the chunk already, so this one is only counted.
        int last = chunk.size() - 1;
        chunk.set(last, chunk.get(last).plusCopies(1 + event.copies()));
      } else {
        leftOver = event;
        break;
      }
    }
    return chunk;
  }

  /** The next event. If later ones have its key, it gets the last of them as its last version. */
  private @Nullable BusinessEvent nextVersion() {
    if (nextVersion == versionCount) {
      BusinessEvent event = readWithCopies();
      if (event == null || !isFollowedByItsKey(event)) {
        return event;
      }
      readVersions(event);
    }
    Version version =
        StrictJson.read(
            Objects.requireNonNull(versions.get(Long.toString(nextVersion++))), Version.class);
    JsonNode last = nextVersion < versionCount ? lastVersion : null;
    return eventOf(version.line(), version.position(), version.text(), last)
        .plusCopies(version.copies());
  }

  private boolean isFollowedByItsKey(BusinessEvent event) {
    return event.key() != null && lookAhead != null && Objects.equals(event.key(), lookAhead.key());
  }

  private void readVersions(BusinessEvent first) {
    nextVersion = 0;
    versionCount = 0;
    for (BusinessEvent event = first;
        event != null;
        event = isFollowedByItsKey(event) ? readWithCopies() : null) {
      EventOrigin.InFile file = originOf(event);
      versions.put(
          Long.toString(versionCount++),
          StrictJson.storable(
              new Version(file.line(), file.position(), event.copies(), file.text())));
      lastVersion = file.json().members();
    }
  }

  private @Nullable BusinessEvent readWithCopies() {
    BusinessEvent event = lookAhead == null ? read() : lookAhead;
    lookAhead = event == null ? null : read();
    while (event != null
        && lookAhead != null
        && originOf(lookAhead).text().equals(originOf(event).text())) {
      event = event.plusCopies(1);
      lookAhead = read();
    }
    return event;
  }

  private static EventOrigin.InFile originOf(BusinessEvent event) {
    return (EventOrigin.InFile) event.origin();
  }

  private @Nullable BusinessEvent read() {
    SortedJsonRecords.Entry entry = ended ? null : records.next();
    ended = entry == null;
    return entry == null ? null : eventOf(entry.line(), ++position, entry.text(), null);
  }

  private BusinessEvent eventOf(long line, long number, String text, @Nullable JsonNode last) {
    return events.of(
        new EventOrigin.InFile(delivery, line, number, text, ParsedJson.of(text), last));
  }

  @Override
  public void close() {
    try (scratch) {
      records.close();
    }
  }
}
