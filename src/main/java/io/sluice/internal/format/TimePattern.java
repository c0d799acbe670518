package io.sluice.internal.format;

import org.jspecify.annotations.Nullable;

/** One {@code format} of a date or timestamp column. */
sealed interface TimePattern permits DigitPattern, FormatterPattern {

  /** Null if the text is not in this format or names no real time. */
  @Nullable Moment read(String text);

  static TimePattern of(String format) {
    DigitPattern digits = DigitPattern.of(format);
    return digits != null ? digits : new FormatterPattern(format);
  }
}
