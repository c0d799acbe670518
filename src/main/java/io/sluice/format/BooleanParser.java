package io.sluice.format;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads yes and no in English and German, or in the words of a format such as {@code X/-}. */
final class BooleanParser implements ValueParser {
  private static final List<String> USUAL =
      List.of(
          "true/false", "t/f", "yes/no", "y/n", "1/0", "on/off", "ja/nein", "j/n", "wahr/falsch");

  private final Map<String, Boolean> words = new HashMap<>();

  BooleanParser(List<String> formats) {
    formats.forEach(this::learn);
    USUAL.forEach(this::learn);
  }

  private void learn(String format) {
    String[] pair = format.toLowerCase(Locale.ROOT).split("/", -1);
    if (pair.length != 2
        || pair[0].isBlank()
        || pair[1].isBlank()
        || pair[0].strip().equals(pair[1].strip())) {
      throw new IllegalArgumentException(
          "format "
              + Texts.quote(format)
              + " must be the word for true, a slash and the word for false, such as Y/N");
    }
    words.putIfAbsent(pair[0].strip(), true);
    words.putIfAbsent(pair[1].strip(), false);
  }

  @Override
  public Object parse(String text, Cell.Origin origin) throws BadValueException {
    if (origin == Cell.Origin.EXACT && (text.equals("true") || text.equals("false"))) {
      return Boolean.valueOf(text);
    }
    Boolean value = words.get(text.toLowerCase(Locale.ROOT));
    if (value == null) {
      throw Texts.bad(
          text, "is neither true nor false; format can name the two words, such as Y/N");
    }
    return value;
  }
}
