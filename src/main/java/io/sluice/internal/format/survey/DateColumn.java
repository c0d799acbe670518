package io.sluice.internal.format.survey;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.value.DateOrders;
import io.sluice.internal.format.value.DayOrder;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.format.value.TimePattern;
import java.util.List;
import java.util.stream.Stream;

/** Tracks the orders of day and month that the dates of one column have. */
final class DateColumn {
  private final FileField field;
  private final DateOrders declared;
  private final List<TimePattern> formats;
  private DayOrder shown = DayOrder.UNSEEN;

  /** The separator of the last date, and the order that is declared for it. */
  private char separator;

  private DayOrder ofSeparator = DayOrder.UNSEEN;

  DateColumn(FileField field) {
    this.field = field;
    declared = new DateOrders(field.value().formats());
    formats = field.value().formats().stream().map(TimePattern::of).toList();
  }

  /**
   * Notes a date. One in the other order than the declared one rejects the file, since other dates
   * may be swapped without showing it.
   */
  void add(CharSequence text, long line) {
    DateOrders.Numeric date = DateOrders.Numeric.of(text);
    if (date == null) {
      if (declared.hasSwapped() && isUndeclared(text) && declared.fitsSwapped(text.toString())) {
        throw contradiction(text, line);
      }
      return;
    }
    if (date.separator() != separator) {
      separator = date.separator();
      ofSeparator = declared.of(separator);
    }
    DayOrder order = date.shown();
    DayOrder allowed = ofSeparator;
    if (order == DayOrder.UNSEEN || order == allowed) {
      return;
    }
    if (allowed.isSettled()) {
      boolean slip = date.separator() == '.' && !declared.fitsSwapped(text.toString());
      if (!slip && isUndeclared(text)) {
        throw contradiction(text, line);
      }
    } else if (allowed == DayOrder.MIXED || (date.longYear() && date.separator() != '.')) {
      shown = shown.and(order);
    }
  }

  private boolean isUndeclared(CharSequence chars) {
    String text = chars.toString();
    for (TimePattern format : formats) {
      if (format.read(text) != null) {
        return false;
      }
    }
    return !field.value().nulls().contains(text);
  }

  private UnreadableFileException contradiction(CharSequence text, long line) {
    return FileRejections.atLine(
        line,
        "%s: %s contradicts the format %s, since it has day and month in the other order; the other dates may be swapped as well"
            .formatted(
                field.name(),
                Texts.quote(text.toString()),
                String.join(" or ", field.value().formats())));
  }

  /** Whether any value may be in doubt, once the whole column has been seen. */
  boolean hasDoubts() {
    return shown == DayOrder.MIXED || (shown.isSettled() && !formats.isEmpty());
  }

  /** Whether reading this value would leave the column with dates in both orders. */
  boolean doubts(String text) {
    DateOrders.Numeric date = DateOrders.Numeric.of(text);
    if (date == null || date.first() == date.second()) {
      return false;
    }
    DayOrder allowed = declared.of(date.separator());
    if (allowed.isSettled() || (allowed == DayOrder.UNSEEN && date.separator() == '.')) {
      return false;
    }
    return shown == DayOrder.MIXED || (date.hasTwoReadings() && !isReadAsShown(text, date));
  }

  /** Of two formats that fit, the first is taken. */
  private boolean isReadAsShown(String text, DateOrders.Numeric date) {
    int day = shown == DayOrder.DAY_FIRST ? date.first() : date.second();
    return formats.stream()
        .flatMap(format -> Stream.ofNullable(format.read(text)))
        .limit(1)
        .allMatch(moment -> moment.date().getDayOfMonth() == day);
  }
}
