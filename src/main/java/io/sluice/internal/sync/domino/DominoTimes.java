package io.sluice.internal.sync.domino;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the times in Domino's replies. */
final class DominoTimes {
  private DominoTimes() {}

  /** Empty if the text is absent, or is not an ISO time with an offset. */
  static Optional<Instant> parse(@Nullable String text) {
    try {
      return Optional.of(OffsetDateTime.parse(String.valueOf(text)).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
