package io.sluice.internal.bapi.discovery;

import io.sluice.internal.bapi.metadata.SapField;
import io.sluice.internal.bapi.sap.NotSentException;
import io.sluice.internal.bapi.sap.SoapConnection;
import io.sluice.internal.bapi.sap.SoapConnection.DeniedException;
import io.sluice.internal.bapi.sap.SoapXml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Asks the generic handler for a function's interface and for its types in the ABAP dictionary. It
 * writes them as a WSDL, so that they are checked and stored like one that SAP has served.
 */
final class DictionaryWsdl {
  private static final String INTERFACE = "RFC_GET_FUNCTION_INTERFACE";
  private static final String FIELDS = "DDIF_FIELDINFO_GET";

  private static final String TABLE_TYPE = "h";

  /** The codes in {@code EXID} of a flat structure, a deep one, and a table type. */
  private static final Set<String> COMPOSED = Set.of("u", "v", TABLE_TYPE);

  private static final String UNDESCRIBED = restriction(SapField.UNDESCRIBED_TYPE, "");
  private static final String WSDL =
      """
      <w:definitions xmlns:w="http://schemas.xmlsoap.org/wsdl/" xmlns:f="%1$s"
          xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="%1$s">
        <w:types><schema targetNamespace="%1$s">%3$s%4$s</schema></w:types>
        <w:message name="%2$sInput"><w:part name="parameters" element="f:%2$s"/></w:message>
        <w:message name="%2$sOutput"><w:part name="parameters" element="f:%2$s.Response"/></w:message>
        <w:portType name="%2$sPortType"><w:operation name="%2$s">
          <w:input message="f:%2$sInput"/><w:output message="f:%2$sOutput"/>
        </w:operation></w:portType>
      </w:definitions>
      """;

  private final SoapConnection connection;
  private final Map<String, Map<String, Object>> types = new HashMap<>();

  DictionaryWsdl(SoapConnection connection) {
    this.connection = connection;
  }

  /**
   * The WSDL of a function, in which a type that the dictionary does not tell is undescribed.
   *
   * @param sent the parameters whose types the process needs
   * @param read what it reads of the reply: parameters, or fields at any depth
   * @throws IOException with the reason, if SAP tells no interface, or forbids the dictionary
   */
  byte[] of(String function, Set<String> sent, Set<String> read)
      throws IOException, NotSentException {
    List<Map<?, ?>> parameters =
        rowsOf(connection.read(INTERFACE, Map.of("FUNCNAME", function, "PARAMS", "")), "PARAMS");
    if (parameters.isEmpty()) {
      throw new IOException(INTERFACE + " names no parameter of " + function);
    }
    boolean readsFields =
        !parameters.stream().map(it -> text(it, "PARAMETER")).toList().containsAll(read);
    StringBuilder input = new StringBuilder();
    StringBuilder output = new StringBuilder();
    for (Map<?, ?> parameter : parameters) {
      String name = text(parameter, "PARAMETER");
      String direction = text(parameter, "PARAMCLASS");
      if (direction.matches("[IECT]")) {
        boolean isNeeded = sent.contains(name) || (readsFields && !direction.equals("I"));
        String element = element(name, "", isNeeded ? typeOf(parameter) : UNDESCRIBED);
        input.append(direction.equals("E") ? "" : element);
        output.append(direction.equals("I") ? "" : element);
      }
    }
    return WSDL.formatted(
            SoapXml.FUNCTIONS,
            xmlName(function),
            element(function, "", structure(input)),
            element(function + ".Response", "", structure(output)))
        .getBytes(StandardCharsets.UTF_8);
  }

  private String typeOf(Map<?, ?> parameter) throws IOException, NotSentException {
    String type = text(parameter, "TABNAME");
    String field = text(parameter, "FIELDNAME");
    String code = text(parameter, "EXID");
    if (text(parameter, "PARAMCLASS").equals("T")) {
      return structure(element("item", " maxOccurs='unbounded'", structureOf(type)));
    } else if (code.equals(TABLE_TYPE)) {
      return UNDESCRIBED;
    } else if (COMPOSED.contains(code)) {
      return structureOf(field.isEmpty() ? type : type + "-" + field);
    } else if (!code.matches("[CNPX]")) {
      // These have no length of their own, and need not be in the dictionary.
      return valueType(Map.of("INTTYPE", code));
    }
    Map<String, Object> described = describe(type);
    Optional<Map<?, ?>> value =
        field.isEmpty() && described.get("DFIES_WA") instanceof Map<?, ?> dataElement
            ? Optional.of(dataElement)
            : rowsOf(described, "DFIES_TAB").stream()
                .filter(it -> text(it, "FIELDNAME").equals(field))
                .findFirst();
    return value
        .filter(it -> number(it, "LENG") > 0)
        .map(DictionaryWsdl::valueType)
        .orElse(UNDESCRIBED);
  }

  /** The dictionary lists the fields of an inner structure as {@code OUTER-INNER}. */
  private String structureOf(String type) throws IOException, NotSentException {
    Map<String, String> elements = new LinkedHashMap<>();
    for (Map<?, ?> field : rowsOf(describe(type), "DFIES_TAB")) {
      String[] path = text(field, "LFIELDNAME").split("-", -1);
      String name = path.length > 1 ? path[0] : text(field, "FIELDNAME");
      boolean isDeep = path.length > 1 || COMPOSED.contains(text(field, "INTTYPE"));
      elements.put(name, element(name, "", isDeep ? UNDESCRIBED : valueType(field)));
    }
    return elements.isEmpty() ? UNDESCRIBED : structure(String.join("", elements.values()));
  }

  private Map<String, Object> describe(String type) throws IOException, NotSentException {
    Map<String, Object> known = types.get(type);
    if (known == null) {
      try {
        known = connection.read(FIELDS, Map.of("TABNAME", type, "ALL_TYPES", "X", "DFIES_TAB", ""));
      } catch (DeniedException e) {
        throw e;
      } catch (IOException notInDictionary) {
        known = Map.of();
      }
      types.put(type, known);
    }
    return known;
  }

  private static String valueType(Map<?, ?> field) {
    String length = facet("maxLength", number(field, "LENG"));
    return switch (text(field, "INTTYPE")) {
      case "C" -> restriction("string", length);
      case "N" -> restriction("string", length + "<pattern value='\\d*'/>");
      case "X" -> restriction("base64Binary", length);
      case "P" ->
          restriction(
              "decimal",
              facet("totalDigits", number(field, "LENG"))
                  + facet("fractionDigits", number(field, "DECIMALS")));
      case "D" -> restriction("date", "");
      case "T" -> restriction("time", "");
      case "F" -> restriction("double", "");
      case "b" -> restriction("unsignedByte", "");
      case "s" -> restriction("short", "");
      case "I" -> restriction("int", "");
      case "8" -> restriction("long", "");
      case "g", "y" -> restriction("string", "");
      default -> UNDESCRIBED;
    };
  }

  private static String restriction(String base, String facets) {
    return "<simpleType><restriction base='%s'>%s</restriction></simpleType>"
        .formatted(base, facets);
  }

  private static String facet(String name, int value) {
    return "<" + name + " value='" + value + "'/>";
  }

  private static String structure(CharSequence elements) {
    return "<complexType><sequence>" + elements + "</sequence></complexType>";
  }

  private static String element(String name, String attributes, String type) {
    return "<element name='%s'%s>%s</element>".formatted(xmlName(name), attributes, type);
  }

  private static String xmlName(String name) {
    return name.replace("/", "_-").replaceAll("[^\\w.-]", "_");
  }

  private static List<Map<?, ?>> rowsOf(Map<String, Object> reply, String table) {
    return reply.get(table) instanceof List<?> rows
        ? rows.stream().filter(Map.class::isInstance).<Map<?, ?>>map(it -> (Map<?, ?>) it).toList()
        : List.of();
  }

  private static String text(Map<?, ?> row, String field) {
    return row.get(field) instanceof String text ? text : "";
  }

  private static int number(Map<?, ?> row, String field) {
    String text = text(row, field);
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  }
}
