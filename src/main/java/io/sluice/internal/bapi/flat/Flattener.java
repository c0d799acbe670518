package io.sluice.internal.bapi.flat;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.bapi.definition.CallLayout;
import io.sluice.internal.format.json.StrictJson;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a nested event into flat rows, for the endpoint {@code sluice:flatten}. A member that is a
 * list is a table, one that is a map is a structure, and any other is a scalar.
 */
public final class Flattener {
  private final Map<String, @Nullable Object> scalars = new LinkedHashMap<>();
  private final Map<String, List<Map<String, @Nullable Object>>> tables = new LinkedHashMap<>();

  private Flattener(Map<?, ?> event) {
    event.forEach(
        (name, value) -> {
          if (value instanceof Collection<?> rows) {
            tables.put(
                name.toString(), rows.stream().map(row -> row(name.toString(), row)).toList());
          } else {
            addColumns(name.toString(), value, scalars);
          }
        });
  }

  /** Like {@link #flatten}, for JSON text. */
  public static List<Map<String, @Nullable Object>> flattenJson(String json) {
    try {
      return flatten(StrictJson.MAPPER.readValue(json, Object.class));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "the event is not valid JSON: " + e.getOriginalMessage(), e);
    }
  }

  /**
   * The rows of an event, or of a list of events, by column. Values stay as they are.
   *
   * @throws IllegalArgumentException if it is no event, or the connector would not read it back
   */
  public static List<Map<String, @Nullable Object>> flatten(@Nullable Object event) {
    if (event instanceof Collection<?> events) {
      return events.stream().flatMap(each -> flatten(each).stream()).toList();
    }
    if (event instanceof Map<?, ?> members) {
      return new Flattener(members).rows();
    }
    throw new IllegalArgumentException(
        "an event is a map or a JSON object, with a list for each table");
  }

  private static Map<String, @Nullable Object> row(String table, @Nullable Object row) {
    if (!(row instanceof Map)) {
      throw new IllegalArgumentException("a row of " + table + " is not a map or a JSON object");
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    addColumns(table, row, fields);
    return fields;
  }

  private static void addColumns(
      String name, @Nullable Object value, Map<String, @Nullable Object> columns) {
    if (value instanceof Map<?, ?> structure) {
      structure.forEach((field, inner) -> addColumns(name + "." + field, inner, columns));
    } else if (value instanceof Collection) {
      throw new IllegalArgumentException(
          name
              + " is a table within a table or structure, which flat rows cannot hold. Move it up to the event.");
    } else {
      columns.put(name, value);
    }
  }

  private List<Map<String, @Nullable Object>> rows() {
    List<CallLayout.Table> layouts = new ArrayList<>();
    List<List<String[]>> texts = new ArrayList<>();
    tables.forEach(
        (name, rows) -> {
          List<String> columns =
              rows.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
          layouts.add(new CallLayout.Table(name, columns));
          texts.add(rows.stream().map(row -> texts(row, columns)).toList());
        });
    CallValues call = new CallValues(List.of(), texts);
    FlatRows.readBack(
        new CallLayout(null, List.of(), layouts),
        call,
        error -> {
          throw new IllegalArgumentException(error.code() + ": " + error.message());
        });
    List<Map<String, @Nullable Object>> flat = new ArrayList<>();
    while (flat.size() < call.flatRowCount()) {
      flat.add(new LinkedHashMap<>(scalars));
    }
    layouts.forEach(table -> fill(flat, table));
    return flat;
  }

  private void fill(List<Map<String, @Nullable Object>> flat, CallLayout.Table table) {
    List<Map<String, @Nullable Object>> rows =
        FlatRows.padded(
            Objects.requireNonNull(tables.get(table.name())), flat.size(), HashMap::new);
    for (int i = 0; i < flat.size(); i++) {
      for (String column : table.fields()) {
        flat.get(i).put(column, rows.get(i).get(column));
      }
    }
  }

  private static String[] texts(Map<String, @Nullable Object> row, List<String> columns) {
    return columns.stream().map(c -> Objects.toString(row.get(c), "")).toArray(String[]::new);
  }
}
