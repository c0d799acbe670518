package io.sluice.internal.load.source;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.run.pipeline.Staging;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a query's result beside the declared ones, and its rows as JSON Lines. */
final class QueryResult {
  private final List<String> labels = new ArrayList<>();
  private final Map<String, Integer> indexes = new LinkedHashMap<>();
  private final List<String> lacking = new ArrayList<>();

  /** The metadata is null for a statement that gives no rows. */
  QueryResult(@Nullable ResultSetMetaData metadata, List<FileField> fields) throws SQLException {
    for (int i = 1; metadata != null && i <= metadata.getColumnCount(); i++) {
      labels.add(metadata.getColumnLabel(i));
    }
    for (FileField field : fields) {
      int[] found =
          Stream.concat(field.headers().stream(), Stream.of(field.name()))
              .map(this::indexesOf)
              .filter(some -> some.length > 0)
              .findFirst()
              .orElse(new int[0]);
      if (found.length > 1) {
        throw new SQLException("the query gives the column " + field.name() + " twice", "42702");
      } else if (found.length == 1) {
        indexes.put(field.name(), found[0] + 1);
      } else if (!field.optional()) {
        lacking.add(field.name());
      }
    }
  }

  private int[] indexesOf(String name) {
    return IntStream.range(0, labels.size())
        .filter(i -> labels.get(i).equalsIgnoreCase(name))
        .toArray();
  }

  List<String> labels() {
    return labels.stream().map(label -> label.toLowerCase(Locale.ROOT)).toList();
  }

  List<String> lacking() {
    return lacking;
  }

  /** What the result calls a declared column, exactly. */
  String labelOf(String column) {
    return labels.get(indexOf(column) - 1);
  }

  private int indexOf(String column) {
    Integer index = indexes.get(column);
    if (index == null) {
      throw RunException.failed("the query does not give the column " + column);
    }
    return index;
  }

  Staging.Extracted copy(ResultSet rows, OutputStream out, @Nullable UnseenRows news, Limits limits)
      throws SQLException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    long count = 0;
    try (JsonGenerator json = new JsonFactory().setRootValueSeparator("").createGenerator(line)) {
      while (rows.next()) {
        write(rows, json);
        if (line.size() > limits.recordBytes()) {
          throw RunException.rejected(
              "row " + (count + 1) + " of the query is larger than sluice.limits.record");
        }
        if (news == null || news.take(SqlValues.value(rows, indexOf(news.column())), line)) {
          line.writeTo(out);
          count++;
        }
        line.reset();
      }
      return news == null
          ? new Staging.Extracted(count, null)
          : new Staging.Extracted(count + news.writeLate(out), news.nextMark());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(ResultSet row, JsonGenerator json) throws SQLException, IOException {
    json.writeStartObject();
    for (Map.Entry<String, Integer> column : indexes.entrySet()) {
      json.writeFieldName(column.getKey());
      Object value = SqlValues.value(row, column.getValue());
      if (value == null) {
        json.writeNull();
      } else if (value instanceof Boolean truth) {
        json.writeBoolean(truth);
      } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
        json.writeNumber(Values.text(number));
      } else {
        json.writeString(Values.text(value));
      }
    }
    json.writeEndObject();
    json.writeRaw('\n');
    json.flush();
  }
}
