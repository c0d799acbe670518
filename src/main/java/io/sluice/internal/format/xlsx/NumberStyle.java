package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.value.Currencies;
import io.sluice.internal.format.value.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a cell's format shows its number: as a number, a date, a time or a duration.
 *
 * @param digits the width to which zeros fill a whole number
 * @param currency the sign or code that it shows beside the number
 */
record NumberStyle(Kind kind, int digits, @Nullable String currency) {
  /** Excel stores all of these as plain numbers. */
  enum Kind {
    NUMBER,
    DATE,
    TIME,
    DURATION
  }

  static final NumberStyle PLAIN = new NumberStyle(Kind.NUMBER, 0);

  private static final int LONGEST_CODE = 255;
  private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|general|standard");
  private static final Pattern BUILT_IN_DATE = Pattern.compile("1[4-7]|22|2[7-9]|3[0146]|5[0-8]");
  private static final Pattern BUILT_IN_TIME = Pattern.compile("1[89]|2[01]|3[235]|4[57]");

  private static final Pattern SYMBOL =
      Pattern.compile(
          "\\[\\$([^]-]*)[^]]*]|\\[[^]]*]|\"([^\"]*)\"|[_*].|((?:\\\\\\p{Lu})*\\\\?\\p{Sc}|(?:\\\\\\p{Lu}){3})");

  NumberStyle(Kind kind, int digits) {
    this(kind, digits, null);
  }

  /** Reads the style of each cell format from the styles part, and closes the part. */
  static List<NumberStyle> read(XmlPart xml) throws IOException {
    var custom = new HashMap<String, NumberStyle>();
    var styles = new ArrayList<NumberStyle>();
    try (xml) {
      while (xml.next()) {
        int depth = xml.depth();
        boolean listsFormats = xml.is("numFmts") || xml.is("cellXfs");
        while (listsFormats && xml.nextWithin(depth)) {
          if (xml.is("numFmt")) {
            custom.put(xml.attribute("numFmtId"), ofCode(xml.attribute("formatCode")));
          } else if (xml.is("xf")) {
            styles.add(custom.computeIfAbsent(xml.attribute("numFmtId"), NumberStyle::builtIn));
          }
        }
      }
    }
    return styles;
  }

  private static NumberStyle builtIn(String id) {
    if (BUILT_IN_DATE.matcher(id).matches()) {
      return new NumberStyle(Kind.DATE, 0);
    } else if (BUILT_IN_TIME.matcher(id).matches()) {
      return new NumberStyle(Kind.TIME, 0);
    }
    return id.equals("46") ? new NumberStyle(Kind.DURATION, 0) : PLAIN;
  }

  private static NumberStyle ofCode(String formatCode) {
    String code =
        formatCode
            .substring(0, Math.min(formatCode.length(), LONGEST_CODE))
            .toLowerCase(Locale.ROOT);
    String symbols = DECORATION.matcher(code).replaceAll("").split(";", 2)[0];
    if (ELAPSED.matcher(code).find()) {
      return new NumberStyle(Kind.DURATION, 0);
    } else if (symbols.matches("0+")) {
      return new NumberStyle(Kind.NUMBER, symbols.length(), currencyOf(formatCode));
    } else if (symbols.contains("#") || symbols.startsWith("0")) {
      return new NumberStyle(Kind.NUMBER, 0, currencyOf(formatCode));
    }
    boolean time = symbols.contains("h") || symbols.contains("s");
    if (symbols.contains("y") || symbols.contains("d") || (!time && symbols.contains("m"))) {
      return new NumberStyle(Kind.DATE, 0);
    }
    return time
        ? new NumberStyle(Kind.TIME, 0)
        : new NumberStyle(Kind.NUMBER, 0, currencyOf(formatCode));
  }

  private static @Nullable String currencyOf(String code) {
    return SYMBOL
        .matcher(code.substring(0, Math.min(code.length(), LONGEST_CODE)))
        .results()
        .flatMap(found -> IntStream.rangeClosed(1, found.groupCount()).mapToObj(found::group))
        .filter(Objects::nonNull)
        .map(symbol -> Texts.strip(symbol.replace("\\", "")))
        .filter(Currencies::isSignOrCode)
        .findFirst()
        .orElse(null);
  }
}
