package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.bapi.definition.CallLayout;
import io.sluice.internal.bapi.definition.SapNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The parameters of one call of a function, with their names in upper case. Tables are not
 * flattened.
 */
public record SapRequest(
    String function,
    Map<String, String> scalars,
    Map<String, Map<String, String>> structures,
    Map<String, List<Map<String, String>>> tables) {

  static final SapRequest PING = new SapRequest("RFC_PING", Map.of(), Map.of(), Map.of());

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

  /**
   * The request for an event. It contains the call's number only if the layout has a field for it.
   */
  public static SapRequest of(String function, CallLayout layout, CallValues call, long number) {
    List<String> names = new ArrayList<>(layout.scalars());
    List<String> values = new ArrayList<>(call.scalars());
    String sequenceField = layout.sequenceField();
    if (sequenceField != null) {
      names.add(0, sequenceField);
      values.add(0, Long.toString(number));
    }
    SapRequest request = of(function, names, values);
    request.tables.putAll(call.tablesByName(layout));
    return request;
  }

  /** All parameters by name. A scalar is a text, a structure a map, and a table a list of maps. */
  Map<String, Object> parameters() {
    Map<String, Object> parameters = new LinkedHashMap<>(scalars);
    structures.forEach((name, fields) -> parameters.put(name, new LinkedHashMap<>(fields)));
    parameters.putAll(tables);
    return parameters;
  }
}
