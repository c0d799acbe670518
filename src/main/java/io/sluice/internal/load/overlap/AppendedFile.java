package io.sluice.internal.load.overlap;

import io.sluice.internal.format.FieldOrder;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.load.source.LoadInput;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Digests of the rows of a file for an {@code append} without a key. By these, a later file is
 * recognised to have the same rows. They cover the values, so line ends, quotes, separators and the
 * order of the columns make no difference.
 *
 * @param delivery null for one that loaded before there was a journal
 * @param first the digest of the first row
 * @param last that of the last
 * @param all the sum of the digests of all
 */
public record AppendedFile(
    @Nullable Long delivery, String name, long records, long first, long last, long all) {
  private static final List<String> COLUMNS =
      List.of("process", "name", "records", "first_row", "last_row", "all_rows", "delivery_id");

  /**
   * The records from one position up to another, counted from 1, which another file has brought.
   */
  record Shared(long from, long to, String file, @Nullable Long delivery) {
    static final Shared NONE = new Shared(1, 0, "", null);

    boolean has(long position) {
      return position >= from && position <= to;
    }

    long size() {
      return to - from + 1;
    }
  }

  public static AppendedFile empty(Delivery delivery) {
    return new AppendedFile(delivery.id(), Objects.requireNonNull(delivery.name()), 0, 0, 0, 0);
  }

  static AppendedFile read(LoadInput input, Delivery delivery, FieldOrders orders) {
    return read(input, delivery, orders, start -> {});
  }

  /** Shows the visitor each start of the file, from its first record to all of them. */
  private static AppendedFile read(
      LoadInput input, Delivery delivery, FieldOrders orders, Consumer<AppendedFile> visitor) {
    FieldOrder order = orders.ofFile();
    AppendedFile file = empty(delivery);
    long ofName = input.digestOfName(delivery);
    try (RecordReader reader = input.open(delivery)) {
      while (reader.skip()) {
        file = file.plus(reader.digest(order) + ofName);
        visitor.accept(file);
      }
    } catch (UnreadableFileException leftToThePasses) {
      return empty(delivery);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file;
  }

  /** The same as the file of that delivery. */
  public AppendedFile of(long id) {
    return new AppendedFile(id, name, records, first, last, all);
  }

  public AppendedFile plus(long digest) {
    return new AppendedFile(
        delivery, name, records + 1, records == 0 ? digest : first, digest, all + digest);
  }

  /** Whether one of the two may have the other's rows. */
  public boolean resembles(AppendedFile other) {
    return records > 0 && (first == other.first || last == other.last || all == other.all);
  }

  /** The files that have loaded and {@linkplain #resembles resemble} one of these. */
  public static List<AppendedFile> resembling(
      Session session, String process, List<AppendedFile> files) {
    List<ColumnType> types = List.of(ColumnType.INTEGER, ColumnType.INTEGER, ColumnType.INTEGER);
    InlineTable given = InlineTable.of(session.dialect(), types);
    List<@Nullable Object[]> rows =
        files.stream()
            .<@Nullable Object[]>map(it -> new Object[] {it.first, it.last, it.all})
            .toList();
    List<AppendedFile> found = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      String match = "a.%s = %s".formatted(COLUMNS.get(3 + i), InlineTable.value(i));
      session.forEach(
          "select name, records, first_row, last_row, all_rows, process, delivery_id from %s %s"
              .formatted(
                  given.sql(), session.dialect().leftJoinByIndex("sluice_appended", "a", match)),
          row -> {
            if (process.equals(row.getString(6))) {
              found.add(
                  new AppendedFile(
                      SqlValues.longOrNull(row, "delivery_id"),
                      row.getString(1),
                      row.getLong(2),
                      row.getLong(3),
                      row.getLong(4),
                      row.getLong(5)));
            }
          },
          given.parameters(rows));
    }
    return found;
  }

  /**
   * The most records at its start or at its end that are all those of one earlier file. A single
   * row at the end is not enough, since two rows may be equal by chance.
   */
  Shared sharedWith(
      List<AppendedFile> earlier, LoadInput input, Delivery delivery, FieldOrders orders) {
    Map<Long, Long> sums = new HashMap<>();
    for (AppendedFile other : earlier) {
      if (other.records == records && other.all == all) {
        return new Shared(1, records, other.name, other.delivery);
      } else if (other.records < records) {
        sums.put(other.records, 0L);
        sums.put(records - other.records, 0L);
      }
    }
    if (!sums.isEmpty()) {
      read(input, delivery, orders, start -> sums.replace(start.records, start.all));
    }
    Shared most = Shared.NONE;
    for (AppendedFile other : earlier) {
      long count = other.records;
      if (count >= most.size()
          && other.first == first
          && Objects.equals(sums.get(count), other.all)) {
        most = new Shared(1, count, other.name, other.delivery);
      } else if (count > Math.max(1, most.size())
          && other.last == last
          && Objects.equals(sums.get(records - count), all - other.all)) {
        most = new Shared(records - count + 1, records, other.name, other.delivery);
      }
    }
    return most;
  }

  public static void forget(Session session, String process, long delivery) {
    session.update(
        "delete from sluice_appended where process = ? and delivery_id = ?", process, delivery);
  }

  public static void store(Session session, String process, List<AppendedFile> files) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (AppendedFile file : files) {
      if (file.records > 0) {
        rows.add(
            new @Nullable Object[] {
              process, file.name, file.records, file.first, file.last, file.all, file.delivery
            });
      }
    }
    if (!rows.isEmpty()) {
      session.insert("sluice_appended", COLUMNS, rows);
    }
  }
}
