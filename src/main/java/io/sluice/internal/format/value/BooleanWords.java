package io.sluice.internal.format.value;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The word for true and the word for false, in lower case. */
public record BooleanWords(String yes, String no) {
  public static final List<BooleanWords> USUAL =
      Stream.of(
              "true/false",
              "t/f",
              "yes/no",
              "y/n",
              "1/0",
              "on/off",
              "ja/nein",
              "j/n",
              "wahr/falsch")
          .map(BooleanWords::of)
          .toList();

  /** Reads a format such as {@code X/-}. */
  static BooleanWords of(String format) {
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
    return new BooleanWords(pair[0].strip(), pair[1].strip());
  }

  public boolean has(String word) {
    return yes.equalsIgnoreCase(word) || no.equalsIgnoreCase(word);
  }
}
