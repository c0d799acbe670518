package io.sluice.internal.format.value;

import java.util.BitSet;
import java.util.Currency;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Knows the currency codes, and the signs that stand for them beside an amount. */
public final class Currencies {
  private static final Map<String, String> CODES =
      Map.ofEntries(
          Map.entry("€", "EUR"),
          Map.entry("£", "GBP"),
          Map.entry("$", "USD"),
          Map.entry("US$", "USD"),
          Map.entry("C$", "CAD"),
          Map.entry("CA$", "CAD"),
          Map.entry("A$", "AUD"),
          Map.entry("AU$", "AUD"),
          Map.entry("NZ$", "NZD"),
          Map.entry("HK$", "HKD"),
          Map.entry("S$", "SGD"),
          Map.entry("NT$", "TWD"),
          Map.entry("MX$", "MXN"),
          Map.entry("R$", "BRL"),
          Map.entry("¥", "JPY"),
          Map.entry("￥", "JPY"),
          Map.entry("JP¥", "JPY"),
          Map.entry("CN¥", "CNY"),
          Map.entry("Fr.", "CHF"),
          Map.entry("SFr.", "CHF"),
          Map.entry("₹", "INR"),
          Map.entry("₩", "KRW"),
          Map.entry("₽", "RUB"),
          Map.entry("₺", "TRY"),
          Map.entry("₴", "UAH"),
          Map.entry("₪", "ILS"),
          Map.entry("₫", "VND"),
          Map.entry("₱", "PHP"),
          Map.entry("₦", "NGN"),
          Map.entry("฿", "THB"));

  private static final int CODE_LENGTH = 3;
  private static final int LETTERS = 26;

  /**
   * The ISO codes, each as its {@link #number}. A bit set is used since the texts of every row are
   * looked up.
   */
  private static final BitSet ISO =
      Currency.getAvailableCurrencies().stream()
          .mapToInt(currency -> number(currency.getCurrencyCode()))
          .collect(BitSet::new, BitSet::set, BitSet::or);

  private static final Pattern SIGN = Pattern.compile("[A-Z]{0,2}[\\p{Sc}&&[^\u00a2]]|S?Fr\\.");

  private Currencies() {}

  /** Whether it is an ISO 4217 code. */
  public static boolean isCode(CharSequence word) {
    return word.length() == CODE_LENGTH && ISO.get(number(word));
  }

  /** Packs a word of capital letters into a number. Returns 0 for any other word. */
  private static int number(CharSequence word) {
    int number = 1;
    for (int i = 0; i < word.length(); i++) {
      int letter = word.charAt(i) - 'A';
      if (letter < 0 || letter >= LETTERS) {
        return 0;
      }
      number = number * LETTERS + letter;
    }
    return number;
  }

  public static boolean isSignOrCode(String word) {
    return isCode(word) || SIGN.matcher(word).matches();
  }

  /**
   * The code that a sign most often means, such as USD for {@code $}. Any other text is returned as
   * it is.
   */
  public static String usualCode(String written) {
    return CODES.getOrDefault(written, written);
  }

  /**
   * A test of whether a sign or code means this currency. A plain {@code $} passes for any dollar
   * or peso, since that is how it is written in its own country.
   */
  static Predicate<String> matcherFor(String code) {
    Currency currency = Currency.getInstance(code);
    Locale home = new Locale("en", code.substring(0, 2));
    String name = currency.getDisplayName(Locale.ENGLISH);
    Set<String> signs = new HashSet<>(Set.of(currency.getSymbol(home)));
    if (name.contains("Dollar") || name.contains("Peso")) {
      signs.add("$");
    } else if (name.contains("Pound")) {
      signs.add("£");
    } else if (name.contains("Yuan")) {
      signs.addAll(Set.of("¥", "￥"));
    }
    return written -> usualCode(written).equals(code) || signs.contains(written);
  }
}
