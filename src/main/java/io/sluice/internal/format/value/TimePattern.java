package io.sluice.internal.format.value;

import org.jspecify.annotations.Nullable;

/** One {@code format} of a date or timestamp column. */
public interface TimePattern {

  /** Reads a text, or returns null if it is not in this format or is no real date and time. */
  @Nullable WrittenTime read(String text);

  static TimePattern of(String format) {
    DigitPattern digits = DigitPattern.of(format);
    return digits != null ? digits::read : new FormatterPattern(format)::read;
  }
}
