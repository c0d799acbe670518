package io.sluice.packaging;

import io.sluice.store.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How far Kafka's partitions have been recorded, which commits together with their messages. */
final class Offsets {
  private Offsets() {}

  /**
   * The partition is named by the id of its topic, so that a topic which is made anew is another.
   */
  record Offset(String partition, long offset, long timestamp) {
    /** A broker that has lost the end of its log gives those offsets to newer messages. */
    private boolean isCoveredBy(Offset reached) {
      return offset <= reached.offset && timestamp <= reached.timestamp;
    }
  }

  private record Source(String interfaceName, String partition) {}

  /** Those of the arrivals that have not been recorded. The caller has the lock of the intake. */
  static List<Arrival> passOnce(Session session, String process, List<Arrival> arrivals) {
    Map<Source, Optional<Offset>> stored = new HashMap<>();
    Map<Source, Offset> reached = new HashMap<>();
    List<Arrival> fresh = new ArrayList<>(arrivals.size());
    for (Arrival arrival : arrivals) {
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
            new Offset(offset.partition(), offset.offset(), Math.max(latest, offset.timestamp())));
      }
      fresh.add(arrival);
    }
    reached.forEach((source, offset) -> write(session, process, source, offset));
    return fresh;
  }

  private static Optional<Offset> read(Session session, String process, Source source) {
    return session.find(
        "select last_offset, latest_timestamp from sluice_offset where process = ? and interface = ? and topic_partition = ?",
        row -> new Offset(source.partition(), row.getLong(1), row.getLong(2)),
        process,
        source.interfaceName(),
        source.partition());
  }

  private static void write(Session session, String process, Source source, Offset offset) {
    Object[] values = {
      offset.offset(), offset.timestamp(), process, source.interfaceName(), source.partition()
    };
    String update =
        "update sluice_offset set last_offset = ?, latest_timestamp = ? where process = ? and interface = ? and topic_partition = ?";
    if (session.update(update, values) == 0) {
      session.update(
          "insert into sluice_offset (last_offset, latest_timestamp, process, interface, topic_partition) values (?, ?, ?, ?, ?)",
          values);
    }
  }
}
