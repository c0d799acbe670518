package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.bapi.definition.CallLayout;
import io.sluice.internal.bapi.definition.SapNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call of a function, with its true tables. Names are as SAP has them. */
public record SapRequest(
    String function,
    Map<String, String> scalars,
    Map<String, Map<String, String>> structures,
    Map<String, List<Map<String, String>>> tables) {

  static final SapRequest PING = new SapRequest("RFC_PING", Map.of(), Map.of(), Map.of());

  private static final Pattern DOCUMENT_NUMBER =
      Pattern.compile(
          "(?i)(\\w*_)?(DOC(UMENT)?|(DOC(UMENT)?|ORDER|PO)_?(NO|NR|NUM|NUMBER|ID)|BELNR|[EV]BELN|MBLNR)");

  /** Such as a currency or a language, with which SAP completes a structure. */
  private static final Pattern DEFAULT_CODE = Pattern.compile("(?i)(?!(X|S|Y|YES|OK)$)[A-Z]{1,3}");

  /** A call without tables, whose names may be {@code STRUCTURE.FIELD}. */
  public static SapRequest of(String function, List<String> names, List<String> values) {
    SapRequest request =
        new SapRequest(
            function, new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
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
  public static SapRequest of(
      String function, CallLayout layout, CallValues call, @Nullable Long number) {
    List<String> names = new ArrayList<>(layout.scalars());
    List<String> values = new ArrayList<>(call.scalars());
    String sequenceField = layout.sequenceField();
    if (number != null && sequenceField != null) {
      names.add(0, sequenceField);
      values.add(0, number.toString());
    }
    SapRequest request = of(function, names, values);
    for (int i = 0; i < call.tables().size(); i++) {
      CallLayout.Table table = layout.tables().get(i);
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
          if (tables.containsKey(name.toString())) {
            addNewDocuments(name.toString(), value, values);
          } else if (!name.equals(SapNames.RETURN)) {
            addValues(name.toString(), value, values);
          }
        });
    values
        .entrySet()
        .removeIf(value -> value.getKey().contains(".") && CallOutcome.isInitial(value.getValue()));
    scalars.forEach((name, sent) -> removeEcho(name, sent, values));
    structures.forEach(
        (name, fields) ->
            fields.forEach((field, sent) -> removeEcho(name + "." + field, sent, values)));
    values.entrySet().removeIf(value -> isDefault(value.getKey(), value.getValue()));
    return values;
  }

  private boolean isDefault(String path, String value) {
    Map<String, String> sent = structures.get(path.split("\\.", 2)[0]);
    return sent != null && DEFAULT_CODE.matcher(value).matches();
  }

  /** SAP completes the rows of a request in many ways, so only a document's number says much. */
  private void addNewDocuments(String table, @Nullable Object rows, Map<String, String> values) {
    Set<String> filled = new HashSet<>();
    tables.getOrDefault(table, List.of()).stream()
        .flatMap(row -> row.entrySet().stream())
        .filter(field -> !CallOutcome.isInitial(field.getValue()))
        .forEach(field -> filled.add(field.getKey()));
    Map<String, String> returned = new LinkedHashMap<>();
    addValues(table, rows, returned);
    returned.forEach(
        (path, value) -> {
          String field = path.substring(path.lastIndexOf('.') + 1);
          if (!filled.contains(field) && DOCUMENT_NUMBER.matcher(field).matches()) {
            values.put(path, value);
          }
        });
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
