package io.sluice.internal.format.value;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads yes and no in English and German, or in the words of a format such as {@code X/-}. */
final class BooleanParser implements ValueParser {
  private final Map<String, Boolean> words = new HashMap<>();

  BooleanParser(List<String> formats) {
    formats.stream().map(BooleanWords::of).forEach(this::learn);
    BooleanWords.USUAL.forEach(this::learn);
  }

  private void learn(BooleanWords pair) {
    words.putIfAbsent(pair.yes(), true);
    words.putIfAbsent(pair.no(), false);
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
