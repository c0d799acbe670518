package io.sluice.internal.process.reader;

import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.SqlNames;
import java.util.Optional;

/** Reads the key {@code table}. */
public final class TableKey {
  private TableKey() {}

  /** The table that a process fills, which by default has its name. */
  public static Optional<Located> read(ProcessBasics basics, Section section) {
    Value table = section.get("table");
    if (table.isPresent()) {
      return table.located(SqlNames::ownTable);
    }
    try {
      return Optional.of(new Located(SqlNames.defaultTable(basics.name()), basics.place()));
    } catch (IllegalArgumentException e) {
      section.lacks(basics.place(), e.getMessage() + ". Name another with \"table\".", "table");
      return Optional.empty();
    }
  }
}
