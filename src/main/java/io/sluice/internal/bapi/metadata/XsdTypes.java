package io.sluice.internal.bapi.metadata;

import io.sluice.internal.bapi.metadata.SapType.Kind;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells the type in SAP from a built-in type of XML Schema and the facets that restrict it. */
final class XsdTypes {
  private static final Map<String, Integer> BITS =
      Map.of("byte", 8, "short", 16, "int", 32, "long", 64);
  private static final Map<String, Kind> KINDS =
      Map.of(
          "decimal", Kind.DECIMAL,
          "double", Kind.FLOAT,
          "float", Kind.FLOAT,
          "date", Kind.DATE,
          "time", Kind.TIME,
          "dateTime", Kind.TIMESTAMP,
          "boolean", Kind.BOOLEAN,
          "base64Binary", Kind.BINARY);

  /** ABAP's dates, times and NUMC are strings with a pattern, in which this is one digit. */
  private static final Pattern DIGIT = Pattern.compile("(?:\\\\d|\\[0-9]|\\.)(?:\\{(\\d)})?");

  private XsdTypes() {}

  /**
   * The type for a built-in one.
   *
   * @param isGlobal whether it derives from SAP's {@code GLOBAL_DateTime}, which is in UTC
   */
  static SapType of(String builtIn, Map<String, String> facets, boolean isGlobal) {
    if (builtIn.equals(SapField.UNDESCRIBED_TYPE)) {
      return SapType.UNDESCRIBED;
    }
    String lower = builtIn.toLowerCase(Locale.ROOT);
    Integer bits = BITS.get(lower.replace("unsigned", ""));
    if (bits != null || lower.endsWith("integer")) {
      return facets.containsKey("totalDigits")
          ? new SapType(Kind.DECIMAL, number(facets, "totalDigits", 0), 0)
          : new SapType(
              lower.startsWith("unsigned") ? Kind.UNSIGNED : Kind.INTEGER,
              bits == null ? 0 : bits,
              0);
    }
    String pattern = facets.getOrDefault("pattern", "");
    Kind kind = KINDS.containsKey(builtIn) ? KINDS.get(builtIn) : kindOf(pattern);
    if (kind == Kind.DECIMAL) {
      return new SapType(
          kind, number(facets, "totalDigits", 0), number(facets, "fractionDigits", -1));
    } else if (kind == Kind.TIMESTAMP && (isGlobal || pattern.endsWith("Z"))) {
      return new SapType(Kind.UTC_TIMESTAMP, 0, -1);
    }
    int length = number(facets, "maxLength", number(facets, "length", 0));
    return new SapType(kind, builtIn.equals("hexBinary") ? 2 * length : length, -1);
  }

  private static Kind kindOf(String pattern) {
    String shape =
        DIGIT
            .matcher(pattern)
            .replaceAll(it -> "9".repeat(it.group(1) == null ? 1 : Integer.parseInt(it.group(1))));
    return switch (shape) {
      case "9999-99-99" -> Kind.DATE;
      case "99:99:99" -> Kind.TIME;
      default -> pattern.matches("(\\\\d|\\[0-9])([*+]|\\{[\\d,]+})") ? Kind.DIGITS : Kind.TEXT;
    };
  }

  static int number(Map<String, String> facets, String name, int otherwise) {
    String text = facets.getOrDefault(name, "").strip();
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : otherwise;
  }
}
