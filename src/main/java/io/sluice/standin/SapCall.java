package io.sluice.standin;

import io.sluice.internal.bapi.sap.SoapXml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.w3c.dom.Element;

/**
 * A call as the stand-in has received it.
 *
 * @param fields the scalars, and the fields of structures as {@code STRUCTURE.FIELD}
 * @param tables also every parameter that was sent empty, which may be one
 */
public record SapCall(
    String function, Map<String, String> fields, Map<String, List<Map<String, String>>> tables) {
  static SapCall of(Element call) {
    SapCall read = new SapCall(SoapXml.nameOf(call), new LinkedHashMap<>(), new LinkedHashMap<>());
    for (Element parameter : SoapXml.children(call)) {
      String name = SoapXml.nameOf(parameter);
      List<Element> inner = SoapXml.children(parameter);
      if (inner.isEmpty() && !parameter.getTextContent().isBlank()) {
        read.fields.put(name, parameter.getTextContent().stripTrailing());
      } else if (inner.stream().allMatch(row -> row.getLocalName().equals("item"))) {
        read.tables.put(name, inner.stream().map(SapCall::fieldsOf).toList());
      } else {
        fieldsOf(parameter).forEach((field, value) -> read.fields.put(name + "." + field, value));
      }
    }
    return read;
  }

  /** SAP drops the blanks at the end of a text. */
  private static Map<String, String> fieldsOf(Element structure) {
    Map<String, String> fields = new LinkedHashMap<>();
    SoapXml.children(structure)
        .forEach(
            field -> fields.put(SoapXml.nameOf(field), field.getTextContent().stripTrailing()));
    return fields;
  }

  /** Without the parameters that were only asked for. */
  SapCall asStored() {
    Map<String, List<Map<String, String>>> filled = new LinkedHashMap<>(tables);
    filled.values().removeIf(List::isEmpty);
    return new SapCall(function, fields, filled);
  }
}
