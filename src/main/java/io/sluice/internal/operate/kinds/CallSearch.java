package io.sluice.internal.operate.kinds;

import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the numbers of the calls with a status or of a process, without reading any others. An
 * index has the calls of each stored status and process in order, and these ranges are merged.
 */
final class CallSearch {
  private final Session session;
  private final boolean newestFirst;
  private final List<Range> ranges = new ArrayList<>();

  /** The calls with numbers from the first up to, and without, the end. */
  private record Range(CallStatus status, String process, long first, long end) {}

  /** The statuses are those of the view. Without a process, it finds the calls of all. */
  CallSearch(
      Session session, @Nullable String process, List<String> statuses, boolean newestFirst) {
    this.session = session;
    this.newestFirst = newestFirst;
    Map<String, Long> unfinished = new HashMap<>();
    session.forEach(
        "select process, first_no from sluice_flat_file where final_name is null",
        row -> unfinished.put(row.getString(1), row.getLong(2)));
    List<String> processes =
        process == null
            ? session.list("select distinct process from sluice_caller", row -> row.getString(1))
            : List.of(process);
    for (String name : processes) {
      long inFile = unfinished.getOrDefault(name, Long.MAX_VALUE);
      for (String shown : statuses) {
        addRanges(shown, name, inFile);
      }
    }
  }

  /** The view shows the calls of an unfinished flat file as being sent. */
  private void addRanges(String shown, String process, long inFile) {
    CallStatus stored = CallStatus.valueOf(shown.toUpperCase(Locale.ROOT));
    ranges.add(
        new Range(stored, process, 0, stored == CallStatus.WRITTEN ? inFile : Long.MAX_VALUE));
    if (stored == CallStatus.SENDING) {
      ranges.add(new Range(CallStatus.WRITTEN, process, inFile, Long.MAX_VALUE));
    } else if (stored == CallStatus.REFUSED) {
      ranges.add(new Range(CallStatus.UNPOSTED, process, 0, Long.MAX_VALUE));
    }
  }

  /** The next so many numbers after the given one, in the order of the search. */
  List<Long> after(long number, int most) {
    String query =
        """
        select sequence_no from sluice_call where %s and process = ? and sequence_no >= ? and sequence_no < ?
        order by status%s, process%<s, sequence_no%<s
        """
            .formatted(session.dialect().equalByIndex("status"), newestFirst ? " desc" : "");
    List<Long> numbers = new ArrayList<>();
    for (Range range : ranges) {
      long first = newestFirst ? range.first() : Math.max(range.first(), number + 1);
      long end = newestFirst ? Math.min(range.end(), number) : range.end();
      if (first < end) {
        String status = SqlValues.word(range.status());
        numbers.addAll(
            session.page(query, most, row -> row.getLong(1), status, range.process(), first, end));
      }
    }
    Comparator<Long> order = newestFirst ? Comparator.reverseOrder() : Comparator.naturalOrder();
    return numbers.stream().distinct().sorted(order).limit(most).toList();
  }
}
