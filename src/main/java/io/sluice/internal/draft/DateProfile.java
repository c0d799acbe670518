package io.sluice.internal.draft;

import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.TimePattern;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out whether all values of a column are dates, and in which format. */
final class DateProfile {
  private static final String ISO = "yyyy-MM-dd";
  private static final String COMPACT = "yyyyMMdd";
  private static final List<String> DAYS =
      List.of(
          ISO,
          COMPACT,
          "dd.MM.yyyy",
          "dd/MM/yyyy",
          "MM/dd/yyyy",
          "dd-MM-yyyy",
          "MM-dd-yyyy",
          "dd.MM.yy",
          "dd/MM/yy",
          "MM/dd/yy",
          "dd-MMM-yy");
  private static final List<String> CLOCKS = List.of("", " HH:mm:ss", " HH:mm", "'T'HH:mm:ss");
  private static final List<String> HALF_DAY_CLOCKS = List.of(" h:mm a", " h:mm:ss a");
  private static final ValueReader ANY_SPELLING =
      ValueReader.of(ValueSpec.of(ColumnType.TIMESTAMP));

  private record Spelling(String day, String format, TimePattern pattern) {}

  private static final Map<String, List<Spelling>> SPELLINGS =
      DAYS.stream().collect(Collectors.toUnmodifiableMap(day -> day, DateProfile::spellings));

  private final List<String> days = new ArrayList<>(DAYS);
  private final Set<Spelling> used = new LinkedHashSet<>();
  private boolean needsNoFormat = true;
  private boolean hasTime;

  private static List<Spelling> spellings(String day) {
    String unpadded = day.replace("dd", "d").replaceFirst("(?<!M)MM(?!M)", "M");
    Stream<String> halfDays =
        day.contains("/")
            ? HALF_DAY_CLOCKS.stream().map(clock -> unpadded + clock)
            : Stream.empty();
    return Stream.concat(CLOCKS.stream().map(clock -> day + clock), halfDays)
        .map(format -> new Spelling(day, format, TimePattern.of(format)))
        .toList();
  }

  void add(Cell cell) {
    if (days.isEmpty() && !needsNoFormat) {
      return;
    }
    String text = cell.text().strip();
    hasTime |= text.indexOf(':') >= 0;
    if (!isPlausible(text)) {
      days.clear();
      needsNoFormat = false;
      return;
    }
    days.removeIf(day -> !fits(day, text));
    try {
      if (needsNoFormat) {
        ANY_SPELLING.read(cell);
      }
    } catch (BadValueException e) {
      needsNoFormat = false;
    }
  }

  /** Keeps out a version such as 1.2.10, and a number such as 10000101. */
  private static boolean isPlausible(String text) {
    if (text.length() < COMPACT.length()) {
      return text.indexOf('/') >= 0;
    }
    boolean recent = text.startsWith("19") || text.startsWith("20") || text.equals("99991231");
    return !text.chars().allMatch(Character::isDigit)
        || (recent && text.length() == COMPACT.length());
  }

  private boolean fits(String day, String text) {
    for (Spelling spelling : SPELLINGS.getOrDefault(day, List.of())) {
      if (spelling.pattern.read(text) != null) {
        used.add(spelling);
        return true;
      }
    }
    return false;
  }

  /** The type to propose, or null if the column holds something other than dates. */
  @Nullable ProposedType type() {
    ColumnType type = hasTime ? ColumnType.TIMESTAMP : ColumnType.DATE;
    if (days.size() > 1 && !needsNoFormat) {
      return ProposedType.textBecause(
          "day or month first? Set type: " + type + ", and format: " + String.join(" or ", days));
    }
    if (days.size() != 1 || days.contains(ISO)) {
      return needsNoFormat ? ProposedType.of(type) : null;
    }
    String day = days.get(0);
    List<String> formats =
        used.stream().filter(spelling -> spelling.day.equals(day)).map(Spelling::format).toList();
    if (day.equals(COMPACT)) {
      return new ProposedType(
          type, formats, "every value is a date; if they are numbers, use integer");
    }
    return new ProposedType(
        type,
        formats,
        day.contains("yyyy") ? null : "the last two digits are taken for a year from 1970 to 2069");
  }
}
