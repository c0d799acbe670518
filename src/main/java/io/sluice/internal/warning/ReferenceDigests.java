package io.sluice.internal.warning;

import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.StoredRowRules;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/**
 * Digests of the tables that the rules of a process read. A small table is read each time. A large
 * one is read again only when there is a sign that someone has written to it.
 */
final class ReferenceDigests {
  /** Up to so many rows, reading a table costs about as much as asking whether it has changed. */
  static final int FEW_ROWS = 1000;

  /** How long a digest of a large view counts, since no database tells when a view has changed. */
  private static final Duration UNMARKED_LIFE = Duration.ofMinutes(10);

  private final List<StoredRowRules.Reference> references;
  private final Map<StoredRowRules.Reference, Known> known = new ConcurrentHashMap<>();

  private record Known(Optional<String> changeMark, long readAt, String digest) {}

  ReferenceDigests(List<StoredRowRules.Reference> references) {
    this.references = references;
  }

  static boolean isSmall(Session session, String table) {
    String some = session.dialect().limit("select 1 as one from " + table, FEW_ROWS + 1);
    return session.number("select count(*) from (" + some + ") some_rows") <= FEW_ROWS;
  }

  /** A run has written to a table, which the database's own mark may show only later. */
  void forget(String table) {
    known.keySet().removeIf(it -> SqlNames.identity(it.name()).equals(SqlNames.identity(table)));
  }

  /** One digest of them all. */
  String ofAll(Session session) {
    return Digests.of(
        references.stream()
            .map(it -> isSmall(session, it.sql()) ? ofSmall(session, it) : ofLarge(session, it))
            .collect(Collectors.joining(" ")));
  }

  /** The same, unless a large table would have to be read for it. */
  Optional<String> ifCheap(Session session) {
    return references.stream().allMatch(it -> isSmall(session, it.sql()))
        ? Optional.of(ofAll(session))
        : Optional.empty();
  }

  private String ofSmall(Session session, StoredRowRules.Reference table) {
    known.remove(table);
    return read(session, table);
  }

  private String ofLarge(Session session, StoredRowRules.Reference table) {
    // The mark is taken first, so that a write during the reading shows at the next look.
    Optional<String> mark = session.dialect().changeMark(session, table.sql());
    long now = System.nanoTime();
    Known last = known.get(table);
    if (last == null
        || !last.changeMark().equals(mark)
        || (mark.isEmpty() && now - last.readAt() > UNMARKED_LIFE.toNanos())) {
      last = new Known(mark, now, read(session, table));
      known.put(table, last);
    }
    return last.digest();
  }

  /** A sum, so that the order of the rows does not matter. */
  private static String read(Session session, StoredRowRules.Reference table) {
    String columns = table.columns().isEmpty() ? "*" : String.join(", ", table.columns());
    LongAdder sum = new LongAdder();
    session.forEach(
        "select " + columns + " from " + table.sql(),
        row -> {
          StringBuilder text = new StringBuilder();
          for (int i = row.getMetaData().getColumnCount(); i > 0; i--) {
            String value = row.getString(i);
            text.append(value == null ? -1 : value.length()).append(':').append(value);
          }
          sum.add(Digests.brief(text.toString()));
        });
    return Long.toString(sum.sum());
  }
}
