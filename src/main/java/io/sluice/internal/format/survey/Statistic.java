package io.sluice.internal.format.survey;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A figure other than the sum that reports put below their rows, with the labels that name it. */
enum Statistic {
  AVERAGE("average avg mean durchschnitt mittelwert moyenne promedio gemiddelde"),
  COUNT("count anzahl aantal");

  private final String labels;

  Statistic(String labels) {
    this.labels = labels;
  }

  Stream<String> labels() {
    return Stream.of(labels.split(" "));
  }

  /** The statistic that a text such as {@code Average:} names, or null if it names none. */
  static @Nullable Statistic named(String text) {
    String word = text.toLowerCase(Locale.ROOT).replaceFirst(" ?[.:]$", "");
    return Stream.of(values())
        .filter(statistic -> statistic.labels().anyMatch(word::equals))
        .findFirst()
        .orElse(null);
  }
}
