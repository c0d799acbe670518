package io.sluice.bapi;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.format.FileLayout;
import io.sluice.format.RecordReader;
import io.sluice.format.RecordReaders;
import io.sluice.format.SourceRecord;
import io.sluice.process.Settings;
import io.sluice.run.Delivery;
import io.sluice.store.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The records of a JSON file by key, and then by line. Only an unsorted file goes to scratch. */
final class SortedRecords implements AutoCloseable {
  private static final int NUMBER_WIDTH = 40;

  private final BapiDefinition definition;
  private final Settings settings;
  private final Delivery delivery;
  private final Scratch scratch = new Scratch();
  private final Scratch.Texts spilled = scratch.newMap();
  private final Scratch.Texts order = scratch.newMap();
  private @Nullable RecordReader inOrder;

  record Entry(long line, String text) {}

  SortedRecords(BapiDefinition definition, Settings settings, Delivery delivery) {
    this.definition = definition;
    this.settings = settings;
    this.delivery = delivery;
    try {
      if (isSorted()) {
        inOrder = open();
      } else {
        spill();
      }
    } catch (IOException e) {
      scratch.close();
      throw new UncheckedIOException(e);
    }
  }

  static RecordReader open(
      BapiDefinition definition, Settings settings, InputStream in, String name)
      throws IOException {
    FileLayout layout = ((EventSource.InFiles) definition.events()).layoutOf(name);
    return RecordReaders.open(in, name, layout, List.of(), settings.limits());
  }

  private RecordReader open() throws IOException {
    return open(
        definition, settings, delivery.content().open(), Objects.requireNonNull(delivery.name()));
  }

  private boolean isSorted() throws IOException {
    try (RecordReader reader = open()) {
      String latest = "";
      for (SourceRecord record = reader.next(); record != null; record = reader.next()) {
        String key = sortKey(record);
        if (key.compareTo(latest) < 0) {
          return false;
        }
        latest = key;
      }
      return true;
    }
  }

  private void spill() throws IOException {
    try (RecordReader reader = open()) {
      long count = 0;
      for (SourceRecord record = reader.next(); record != null; record = reader.next()) {
        String id = digits(BigDecimal.valueOf(++count));
        spilled.put(id, record.line() + " " + record.text());
        order.add(sortKey(record) + id);
      }
    }
  }

  /** Sorts as the key does: numbers by their value, and before texts. */
  private String sortKey(SourceRecord record) {
    JsonNode members = JsonEvents.Parsed.of(record.text()).members();
    StringBuilder key = new StringBuilder();
    for (String name : definition.keyNames()) {
      Object value =
          members == null ? null : SourceValues.of(SourceValues.member(members, name), name);
      key.append(
              value instanceof BigDecimal number
                  ? "n" + digits(number)
                  : "t" + Objects.toString(value, ""))
          .append('\0');
    }
    return key.toString();
  }

  private static String digits(BigDecimal number) {
    // The offset puts negative numbers first, and gives all of them the same width.
    return number.add(BigDecimal.valueOf(5, 1 - NUMBER_WIDTH)).toPlainString();
  }

  /** Null at the end. */
  @Nullable Entry next() {
    try {
      if (inOrder != null) {
        SourceRecord record = inOrder.next();
        return record == null ? null : new Entry(record.line(), record.text());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String first = order.poll();
    if (first == null) {
      return null;
    }
    String stored =
        Objects.requireNonNull(spilled.get(first.substring(first.length() - NUMBER_WIDTH)));
    int space = stored.indexOf(' ');
    return new Entry(Long.parseLong(stored.substring(0, space)), stored.substring(space + 1));
  }

  @Override
  public void close() {
    try (scratch) {
      if (inOrder != null) {
        inOrder.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
