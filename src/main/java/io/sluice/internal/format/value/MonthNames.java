package io.sluice.internal.format.value;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The months in English and German, in full and shortened. */
final class MonthNames {
  private static final List<Set<String>> NAMES =
      List.of(
          Set.of("jan", "january", "januar", "jän", "jänner"),
          Set.of("feb", "february", "februar", "febr"),
          Set.of("mar", "march", "mär", "märz", "mrz", "maerz"),
          Set.of("apr", "april"),
          Set.of("may", "mai"),
          Set.of("jun", "june", "juni"),
          Set.of("jul", "july", "juli"),
          Set.of("aug", "august"),
          Set.of("sep", "sept", "september"),
          Set.of("oct", "october", "okt", "oktober"),
          Set.of("nov", "november"),
          Set.of("dec", "december", "dez", "dezember"));

  private MonthNames() {}

  /** The number of a month that is given by name or in digits; 0 for an unknown name. */
  static int number(String month) {
    if (Texts.isDigit(month.charAt(0))) {
      return Integer.parseInt(month);
    }
    String name = month.toLowerCase(Locale.ROOT);
    for (int i = 0; i < NAMES.size(); i++) {
      if (NAMES.get(i).contains(name)) {
        return i + 1;
      }
    }
    return 0;
  }
}
