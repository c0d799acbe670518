package io.sluice.internal.store.commit;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.support.PackedReader;
import io.sluice.internal.support.PackedWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Many rows for one of Sluice's tables, in a form that can be stored and inserted again. So they
 * can take the database's bulk path, which no recording of JDBC calls would follow.
 */
final class LoggedInsert {
  /** No {@link LoggedStatement} starts with this byte. */
  private static final int MARK = 0;

  private LoggedInsert() {}

  /** Empty if a value would not be read back as it is. */
  static Optional<byte[]> encode(
      String table, List<String> columns, List<@Nullable Object[]> rows) {
    PackedWriter out = new PackedWriter().number(MARK).text(table).number(columns.size());
    columns.forEach(out::text);
    for (@Nullable Object[] row : rows) {
      for (Object value : row) {
        if (value instanceof Instant instant) {
          out.flag(true).number(instant.getEpochSecond()).number(instant.getNano());
        } else if (isPackable(value)) {
          out.flag(false).value(value);
        } else {
          return Optional.empty();
        }
      }
    }
    return Optional.of(out.take());
  }

  private static boolean isPackable(@Nullable Object value) {
    return value instanceof String text
        ? !hasSurrogate(text)
        : value == null || value instanceof Long || value instanceof Boolean;
  }

  /** UTF-8 has no place for a lone one, which H2 can store. */
  private static boolean hasSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  static boolean isOne(byte[] stored) {
    return stored[0] == MARK;
  }

  static void replay(byte[] stored, Dialect dialect, SqlRunner sql) {
    PackedReader in = new PackedReader(stored);
    in.number();
    String table = in.text();
    List<String> columns = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      columns.add(in.text());
    }
    List<@Nullable Object[]> rows = new ArrayList<>();
    while (in.hasMore()) {
      @Nullable Object[] row = new Object[columns.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = in.flag() ? Instant.ofEpochSecond(in.number(), in.number()) : in.value();
      }
      rows.add(row);
    }
    dialect.insert(sql, table, columns, rows);
  }
}
