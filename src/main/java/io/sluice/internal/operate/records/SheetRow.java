package io.sluice.internal.operate.records;

import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.cursor.GridReader;
import io.sluice.internal.format.grid.CellCorrection;
import io.sluice.internal.format.grid.CellCorrection.Saving;
import io.sluice.internal.format.grid.CellText;
import io.sluice.internal.format.value.DayOrder;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.jdbc.SqlValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One row of an imported file. A mistake in it refuses this row alone. */
record SheetRow(Layout layout, GridReader.Line line) {
  private static final Pattern WHOLE = Pattern.compile("(\\d{1,18})([.,]0{1,2})?");

  /** The positions of the columns, which people may have moved or removed. */
  record Layout(Map<String, Integer> own, Map<String, Integer> values, Saving saving) {
    static Layout of(GridReader grid, DayOrder days) {
      Layout layout =
          new Layout(new HashMap<>(), new LinkedHashMap<>(), new Saving(grid.isWorkbook(), days));
      for (int column = 0; column < grid.names().size(); column++) {
        String name = CellText.unguarded(grid.names().get(column));
        String own = SheetColumns.own(name);
        Integer earlier =
            own != null ? layout.own.put(own, column) : layout.values.put(name, column);
        if (earlier != null && !name.isEmpty()) {
          throw new UnreadableFileException("the column \"" + name + "\" is there twice");
        }
      }
      return layout;
    }
  }

  /** Its record's id, if that can be read. */
  Optional<Long> id() {
    return number(SheetColumns.ID);
  }

  long characters() {
    return line.cells().stream().mapToLong(cell -> cell.text().length()).sum();
  }

  private Optional<Long> number(String column) {
    Matcher whole = WHOLE.matcher(own(column));
    return whole.matches() ? Optional.of(Long.valueOf(whole.group(1))) : Optional.empty();
  }

  private String own(String column) {
    Integer at = layout.own().get(column);
    return at == null ? "" : CellText.unguarded(line.cells().get(at).text().strip());
  }

  /**
   * Whether its errors cell was emptied, which confirms that the values are in the right columns.
   */
  boolean confirmsColumns() {
    return layout.own().containsKey(SheetColumns.ERRORS) && own(SheetColumns.ERRORS).isEmpty();
  }

  /**
   * The values that someone has changed, by name.
   *
   * @param record the one with its id as it is now, if there is one
   * @param declared the names of values that it may lack
   * @param unreadable the names of those that could not be read
   * @param ignored gets the columns that hold something and are no value of it
   */
  Map<String, String> corrections(
      @Nullable HeldRecord record,
      List<String> declared,
      Set<String> unreadable,
      Set<String> ignored) {
    if (line.fault() != null) {
      throw new RefusedException(line.fault());
    }
    if (id().isEmpty() || number(SheetColumns.VERSION).isEmpty()) {
      throw new RefusedException(
          "it needs the sluice_id and sluice_version that it was exported with");
    }
    if (record == null) {
      throw new RefusedException("there is no such record in the quarantine");
    }
    String process = own(SheetColumns.PROCESS);
    if (layout.own().containsKey(SheetColumns.PROCESS)
        && !process.equalsIgnoreCase(record.process())) {
      throw new RefusedException(
          "the record is of %s, not of \"%s\"".formatted(record.process(), process));
    }
    Map<String, String> stored = new HashMap<>(ContentValues.of(record.data().currentContent()));
    declared.forEach(name -> stored.putIfAbsent(name, ""));
    return differences(stored, unreadable, ignored);
  }

  /** Compares source and line too: most records are at version 1, so a mistyped id would pass. */
  private void requireOrigin(RecordData data) {
    String source = CellText.shown(Objects.toString(data.source(), "")).strip();
    boolean otherSource =
        !own(SheetColumns.SOURCE).isEmpty() && !own(SheetColumns.SOURCE).equalsIgnoreCase(source);
    if (otherSource
        || number(SheetColumns.LINE).filter(it -> !it.equals(data.line())).isPresent()) {
      throw new RefusedException(
          "its sluice_source and sluice_line are not those of the record with that id");
    }
  }

  /** Refuses a row that was not exported from the record as it is now. */
  void requireCurrent(HeldRecord record) {
    requireOrigin(record.data());
    long version = number(SheetColumns.VERSION).orElseThrow();
    if (!record.isHeld()) {
      throw new RefusedException(
          "it is stale, since the record has been " + SqlValues.word(record.status()));
    }
    if (record.version() != version) {
      throw new RefusedException(
          "it is stale, since the record has changed and is at version %d, not %d; export it again"
              .formatted(record.version(), version));
    }
  }

  private Map<String, String> differences(
      Map<String, String> stored, Set<String> unreadable, Set<String> ignored) {
    Map<String, String> changed = new LinkedHashMap<>();
    Map<String, Integer> left = new LinkedHashMap<>(layout.values());
    List<String> unmatched = new ArrayList<>();
    for (String name : new TreeSet<>(stored.keySet())) {
      Integer column = left.remove(SheetColumns.header(name));
      if (column == null) {
        unmatched.add(name);
      } else {
        correction(name, stored, unreadable, column).ifPresent(text -> changed.put(name, text));
      }
    }
    left.forEach(
        (header, column) -> {
          Optional<String> name =
              unmatched.stream().filter(it -> SheetColumns.isAlike(it, header)).findFirst();
          if (name.isPresent()) {
            correction(name.get(), stored, unreadable, column)
                .ifPresent(text -> changed.put(name.get(), text));
          } else if (!line.cells().get(column).text().isBlank()) {
            ignored.add(header.isEmpty() ? "one without a name" : header);
          }
        });
    return changed;
  }

  private Optional<String> correction(
      String name, Map<String, String> stored, Set<String> unreadable, int column) {
    try {
      return CellCorrection.of(
          stored.getOrDefault(name, ""),
          line.cells().get(column),
          layout.saving(),
          unreadable.contains(name));
    } catch (IllegalArgumentException doubt) {
      throw new RefusedException(name + ": " + doubt.getMessage());
    }
  }
}
