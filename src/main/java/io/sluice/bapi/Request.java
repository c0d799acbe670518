package io.sluice.bapi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of a function, with its true tables. Names are as SAP has them. */
record Request(
    String function,
    Map<String, String> scalars,
    Map<String, Map<String, String>> structures,
    Map<String, List<Map<String, String>>> tables) {

  static final Request PING = new Request("RFC_PING", Map.of(), Map.of(), Map.of());

  /** A call without tables, whose names may be {@code STRUCTURE.FIELD}. */
  static Request of(String function, List<String> names, List<String> values) {
    Request request =
        new Request(function, new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
    for (int i = 0; i < values.size(); i++) {
      String name = SapNames.onTheWire(names.get(i));
      int dot = name.indexOf('.');
      Map<String, String> fields =
          dot < 0
              ? request.scalars
              : request.structures.computeIfAbsent(
                  name.substring(0, dot), any -> new LinkedHashMap<>());
      fields.put(name.substring(dot + 1), values.get(i));
    }
    return request;
  }

  /** The number is left out if there is none, or the layout has no field for it. */
  static Request of(String function, Layout layout, Call call, @Nullable Long number) {
    List<String> names = new ArrayList<>(layout.scalars());
    List<String> values = new ArrayList<>(call.scalars());
    String sequenceField = layout.sequenceField();
    if (number != null && sequenceField != null) {
      names.add(0, sequenceField);
      values.add(0, number.toString());
    }
    Request request = of(function, names, values);
    for (int i = 0; i < call.tables().size(); i++) {
      Layout.Table table = layout.tables().get(i);
      request.tables.put(
          SapNames.onTheWire(table.name()),
          call.tables().get(i).stream()
              .map(row -> of(function, table.fields(), Arrays.asList(row)).scalars)
              .toList());
    }
    return request;
  }

  /** Every parameter by name: a text, a map of texts, or a list of such maps. */
  Map<String, Object> parameters() {
    Map<String, Object> parameters = new LinkedHashMap<>(scalars);
    structures.forEach((name, fields) -> parameters.put(name, new LinkedHashMap<>(fields)));
    parameters.putAll(tables);
    return parameters;
  }

  /**
   * The values of a reply besides {@code RETURN}, by their paths. SAP repeats the tables of a
   * request and its changing parameters, so whatever this request has filled itself is left out.
   */
  Map<String, String> withoutEchoes(Map<?, ?> reply) {
    Map<String, String> values = new LinkedHashMap<>();
    reply.forEach(
        (name, value) -> {
          if (!name.equals(SapNames.RETURN) && !tables.containsKey(name.toString())) {
            addValues(name.toString(), value, values);
          }
        });
    values
        .entrySet()
        .removeIf(value -> value.getKey().contains(".") && Outcome.isInitial(value.getValue()));
    scalars.forEach((name, sent) -> removeEcho(name, sent, values));
    structures.forEach(
        (name, fields) ->
            fields.forEach((field, sent) -> removeEcho(name + "." + field, sent, values)));
    return values;
  }

  private static void removeEcho(String path, String sent, Map<String, String> values) {
    String returned = values.getOrDefault(path, "");
    // SAP may pad a number, or write a date with hyphens.
    if (significant(returned).equalsIgnoreCase(significant(sent))) {
      values.remove(path);
    }
  }

  private static String significant(String value) {
    return value
        .replaceAll("[\\s:-]", "")
        .replaceFirst("^0+", "")
        .replaceFirst("\\.0*$|(\\.\\d*[1-9])0+$", "$1");
  }

  private static void addValues(String path, @Nullable Object value, Map<String, String> values) {
    if (value instanceof Map<?, ?> fields) {
      fields.forEach((name, field) -> addValues(path + "." + name, field, values));
    } else if (value instanceof List<?> rows) {
      for (int i = 0; i < rows.size(); i++) {
        addValues(path + "." + i, rows.get(i), values);
      }
    } else if (value != null) {
      values.put(path, value.toString().strip());
    }
  }
}
