package io.sluice.internal.console.pages;

import io.sluice.internal.operate.status.RunActivity;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A bar chart of one figure over time, as an SVG that is stretched to fit. */
record BarChart(
    String title, String tone, long total, long top, List<Bar> bars, List<String> ticks) {
  static final int HEIGHT = 100;
  static final int STEP = 10;

  /** The least height of a bar that is not zero, so that one held row shows beside a million. */
  private static final int LEAST = 3;

  /** The bar of one hour or day. */
  record Bar(int x, long height, String label) {}

  /** How far a chart looks back. */
  enum Range {
    DAY("24 hours", ChronoUnit.HOURS, 24, "HH:mm"),
    WEEK("7 days", ChronoUnit.DAYS, 7, "EEE d"),
    MONTH("30 days", ChronoUnit.DAYS, 30, "d MMM");

    final String label;
    final ChronoUnit unit;
    final int steps;
    private final String pattern;

    Range(String label, ChronoUnit unit, int steps, String pattern) {
      this.label = label;
      this.unit = unit;
      this.steps = steps;
      this.pattern = pattern;
    }

    static Range called(String word) {
      return Stream.of(values())
          .filter(it -> SqlValues.word(it).equals(word))
          .findFirst()
          .orElse(DAY);
    }
  }

  static BarChart of(
      String title,
      String tone,
      RunActivity activity,
      Range range,
      ToLongFunction<RunActivity.Interval> figure) {
    List<RunActivity.Interval> steps = activity.intervals();
    DateTimeFormatter time = DateTimeFormatter.ofPattern(range.pattern, Locale.ENGLISH);
    long top = roundedUp(steps.stream().mapToLong(figure).max().orElse(0));
    List<Bar> bars = new ArrayList<>();
    for (RunActivity.Interval step : steps) {
      long value = figure.applyAsLong(step);
      bars.add(
          new Bar(
              bars.size() * STEP,
              value == 0 ? 0 : Math.max(LEAST, value * HEIGHT / top),
              time.format(step.start()) + ": " + Ui.count(value, "row")));
    }
    List<String> ticks =
        IntStream.of(0, steps.size() / 2, steps.size() - 1)
            .mapToObj(i -> time.format(steps.get(i).start()))
            .toList();
    return new BarChart(title, tone, steps.stream().mapToLong(figure).sum(), top, bars, ticks);
  }

  /** Rounds up to one significant digit. */
  private static long roundedUp(long value) {
    long unit = 1;
    while (value > 10 * unit) {
      unit *= 10;
    }
    return Math.max(1, (value + unit - 1) / unit * unit);
  }
}
