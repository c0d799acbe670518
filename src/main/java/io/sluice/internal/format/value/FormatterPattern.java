package io.sluice.internal.format.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Any {@link DateTimeFormatter} pattern, resolved strictly, with English or German names. */
final class FormatterPattern {
  private static final Pattern QUOTED = Pattern.compile("'[^']*'");
  private static final Pattern QUOTED_OR_YEAR = Pattern.compile("'[^']*'|([yu]+)");
  private static final Pattern CLOCK_LETTER = Pattern.compile("[HhKkmsSnNAaB]");

  private final List<DateTimeFormatter> formatters;

  FormatterPattern(String format) {
    String letters = QUOTED.matcher(format).replaceAll("");
    try {
      DateTimeFormatter english = build(format, letters);
      // In German, MMM wants "Okt." and LLL wants "Okt".
      DateTimeFormatter undotted =
          build(format.replace("MMM", "LLL").replace("LLLM", "MMMM"), letters);
      formatters =
          List.of(english, english.withLocale(Locale.GERMAN), undotted.withLocale(Locale.GERMAN));
      if (readsWhatItWrites(english, letters)) {
        return;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException(unusable(format), e);
    }
    throw new IllegalArgumentException(unusable(format));
  }

  private static String unusable(String format) {
    return "format "
        + Texts.quote(format)
        + " does not describe a date; write yyyy for the year, MM for the month,"
        + " dd for the day and HH:mm:ss for the time";
  }

  private static DateTimeFormatter build(String format, String letters) {
    var builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    Matcher token = QUOTED_OR_YEAR.matcher(format);
    int done = 0;
    while (token.find()) {
      if (token.group(1) != null) {
        appendYear(
            builder.appendPattern(format.substring(done, token.start())), token.group().length());
        done = token.end();
      }
    }
    builder.appendPattern(format.substring(done));
    if (letters.contains("M") && !letters.contains("d")) {
      builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    }
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }

  /**
   * Appends the year as a plain number, since a strict formatter would demand an era with {@code
   * yyyy}.
   */
  private static void appendYear(DateTimeFormatterBuilder builder, int letters) {
    if (letters == 2) {
      builder.appendValueReduced(ChronoField.YEAR, 2, 2, WrittenTime.FIRST_SHORT_YEAR);
    } else {
      builder.appendValue(ChronoField.YEAR, 4);
    }
  }

  /**
   * Writes a date and reads it back. That exposes YYYY and DD meant as year and day, mm meant as
   * month, and hh without AM or PM.
   */
  private static boolean readsWhatItWrites(DateTimeFormatter formatter, String letters) {
    ZonedDateTime sample = ZonedDateTime.of(2024, 11, 1, 15, 4, 5, 0, ZoneId.of("UTC"));
    TemporalAccessor parsed = formatter.parse(formatter.format(sample));
    return sample.toLocalDate().equals(parsed.query(TemporalQueries.localDate()))
        && !(letters.contains("D") && letters.contains("M"))
        && CLOCK_LETTER.matcher(letters).find()
            == (parsed.query(TemporalQueries.localTime()) != null);
  }

  @Nullable WrittenTime read(String text) {
    for (DateTimeFormatter formatter : formatters) {
      WrittenTime moment = read(formatter, text);
      if (moment != null) {
        return moment;
      }
    }
    return null;
  }

  private static @Nullable WrittenTime read(DateTimeFormatter formatter, String text) {
    try {
      TemporalAccessor parsed = formatter.parse(text);
      LocalDate date = LocalDate.from(parsed);
      LocalTime time =
          Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
      ZoneId zone =
          Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), zoneOrUtc(parsed));
      // When the clocks change, a local time may have no offset or two, and is then not read.
      List<ZoneOffset> offsets = zone.getRules().getValidOffsets(date.atTime(time));
      return offsets.size() == 1 ? new WrittenTime(date, time, offsets.get(0)) : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static ZoneId zoneOrUtc(TemporalAccessor parsed) {
    return Objects.requireNonNullElse(parsed.query(TemporalQueries.zoneId()), ZoneOffset.UTC);
  }
}
