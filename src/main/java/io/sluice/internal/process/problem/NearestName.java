package io.sluice.internal.process.problem;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a misspelt one was meant to be. */
public final class NearestName {
  private NearestName() {}

  public static Optional<String> to(String name, Collection<String> valid) {
    String wanted = simplified(name);
    return valid.stream()
        .filter(candidate -> isNear(wanted, simplified(candidate)))
        .min(
            Comparator.comparingInt((String candidate) -> distance(wanted, simplified(candidate)))
                .thenComparing(Comparator.naturalOrder()));
  }

  private static String simplified(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  private static boolean isNear(String wanted, String candidate) {
    boolean abbreviated = wanted.length() >= 3 && candidate.startsWith(wanted);
    int mistakes = wanted.length() < 5 ? 1 : wanted.length() < 10 ? 2 : 3;
    return abbreviated || distance(wanted, candidate) <= mistakes;
  }

  /** The number of letters added, dropped, replaced or swapped with their neighbour. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        edits[i][j] = i == 0 || j == 0 ? i + j : cheapest(edits, a, i, b, j);
      }
    }
    return edits[a.length()][b.length()];
  }

  private static int cheapest(int[][] edits, String a, int i, String b, int j) {
    int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
    int best = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
    boolean swapped =
        i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1);
    return swapped ? Math.min(best, edits[i - 2][j - 2] + 1) : best;
  }
}
