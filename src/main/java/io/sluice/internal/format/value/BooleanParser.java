package io.sluice.internal.format.value;

import io.sluice.internal.store.column.PackedValues;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads yes and no in English and German, or in the words of a format such as {@code X/-}. */
final class BooleanParser implements ValueParser {
  private final Map<String, Boolean> words = new HashMap<>();

  private final String[] spellings;
  private final long[] meanings;

  BooleanParser(List<String> formats) {
    formats.stream().map(BooleanWords::of).forEach(this::learn);
    BooleanWords.USUAL.forEach(this::learn);
    spellings = words.keySet().toArray(String[]::new);
    meanings =
        Stream.of(spellings)
            .mapToLong(word -> PackedValues.pack(Boolean.TRUE.equals(words.get(word))))
            .toArray();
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

  @Override
  public long parseUsual(char[] chars, int from, int to, Cell.Origin origin) {
    if (origin == Cell.Origin.EXACT) {
      boolean truth = spells("true", chars, from, to, false);
      return truth || spells("false", chars, from, to, false)
          ? PackedValues.pack(truth)
          : PackedValues.NONE;
    }
    for (int i = 0; i < spellings.length; i++) {
      if (spells(spellings[i], chars, from, to, true)) {
        return meanings[i];
      }
    }
    return PackedValues.NONE;
  }

  private static boolean spells(String word, char[] chars, int from, int to, boolean anyCase) {
    if (word.length() != to - from) {
      return false;
    }
    for (int at = from; at < to; at++) {
      char c = chars[at];
      if ((anyCase && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word.charAt(at - from)) {
        return false;
      }
    }
    return true;
  }
}
