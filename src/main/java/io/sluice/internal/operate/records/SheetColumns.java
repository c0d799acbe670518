package io.sluice.internal.operate.records;

import io.sluice.internal.format.grid.CellText;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the columns of an export: Sluice's own, and those with the values of the records. */
final class SheetColumns {
  static final String ID = "sluice_id";
  static final String VERSION = "sluice_version";
  static final String PROCESS = "sluice_process";
  static final String ERRORS = "sluice_errors";
  static final String SOURCE = "sluice_source";
  static final String LINE = "sluice_line";
  static final List<String> BEFORE = List.of(ID, VERSION, ERRORS);

  /** These come last, so that a CSV row that has lost a separator is noticed. */
  static final List<String> AFTER = List.of(PROCESS, SOURCE, LINE, "sluice_payload");

  private SheetColumns() {}

  /** The column of Sluice's own that a header names, ignoring case and spacing. Otherwise null. */
  static @Nullable String own(String header) {
    return Stream.concat(BEFORE.stream(), AFTER.stream())
        .filter(name -> isAlike(name, header))
        .findFirst()
        .orElse(null);
  }

  static boolean isAlike(String name, String header) {
    return loose(name).equalsIgnoreCase(loose(header));
  }

  private static String loose(String name) {
    return name.strip().replace(' ', '_').replace('-', '_');
  }

  /** The header of a value's column. */
  static String header(String name) {
    return CellText.shown(own(name) == null ? name.strip() : "value." + name);
  }
}
