package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How far Kafka's partitions have been recorded, which commits together with their messages. */
public final class RecordedOffsets {
  /** The timestamp goes first: it never falls, as an offset does when a broker loses its log. */
  private static final Comparator<Offset> PROGRESS =
      Comparator.comparingLong(Offset::timestamp)
          .thenComparingLong(Offset::offset)
          .thenComparingLong(Offset::part);

  private RecordedOffsets() {}

  /**
   * The partition is named by the id of its topic, so that a topic which is made anew is another.
   */
  public record Offset(String partition, long offset, long part, long timestamp) {
    /** A broker that has lost the end of its log gives those offsets to newer messages. */
    private boolean isCoveredBy(Offset reached) {
      return (offset < reached.offset || (offset == reached.offset && part <= reached.part))
          && timestamp <= reached.timestamp;
    }
  }

  private record Source(String interfaceName, String partition) {}

  /** Those of the arrivals that have not been recorded. The caller has the lock of the intake. */
  static List<IncomingMessage> passOnce(
      Session session, PackageDefinition process, List<IncomingMessage> arrivals) {
    Map<Source, Optional<Offset>> stored = new HashMap<>();
    Map<Source, Offset> reached = new HashMap<>();
    List<IncomingMessage> fresh = new ArrayList<>(arrivals.size());
    for (IncomingMessage arrival : arrivals) {
      Offset offset = arrival.origin().offset();
      if (offset != null) {
        Source source = new Source(arrival.interfaceName(), offset.partition());
        Optional<Offset> before = stored.computeIfAbsent(source, it -> read(session, process, it));
        if (before.filter(offset::isCoveredBy).isPresent()) {
          continue;
        }
        long latest = reached.getOrDefault(source, before.orElse(offset)).timestamp();
        reached.put(
            source,
            new Offset(
                offset.partition(),
                offset.offset(),
                offset.part(),
                Math.max(latest, offset.timestamp())));
      }
      fresh.add(arrival);
    }
    reached.forEach((source, offset) -> write(session, process.name(), source, offset));
    return fresh;
  }

  /** The offset of the last record that has been recorded, in whole or in part. */
  public static Optional<Long> last(
      Session session, PackageDefinition process, String interfaceName, String partition) {
    return read(session, process, new Source(interfaceName, partition)).map(Offset::offset);
  }

  /** An interface that has been renamed goes on from the furthest that it got under any name. */
  private static Optional<Offset> read(Session session, PackageDefinition process, Source source) {
    Map<String, Offset> all = new HashMap<>();
    session.forEach(
        "select * from sluice_offset where process = ? and topic_partition = ?",
        row ->
            all.put(
                row.getString("interface"),
                new Offset(
                    source.partition(),
                    row.getLong("last_offset"),
                    row.getLong("last_part"),
                    row.getLong("latest_timestamp"))),
        process.name(),
        source.partition());
    return all.keySet().stream()
        .filter(name -> name.equals(source.interfaceName()) || process.find(name).isEmpty())
        .map(all::get)
        .max(PROGRESS);
  }

  private static void write(Session session, String process, Source source, Offset offset) {
    session.upsert(
        KeyedRow.in("sluice_offset")
            .key("process", process)
            .key("interface", source.interfaceName())
            .key("topic_partition", source.partition())
            .set("last_offset", offset.offset())
            .set("last_part", offset.part())
            .set("latest_timestamp", offset.timestamp()));
  }
}
