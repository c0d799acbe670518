package io.sluice.internal.cli.sql;

import io.sluice.internal.cli.output.Output;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.listing.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints query results as RFC 4180 CSV, with an empty line between two results. */
final class CsvResultPrinter implements SqlScriptRunner.Results {
  private final Output out;
  private boolean started;

  CsvResultPrinter(Output out) {
    this.out = out;
  }

  @Override
  public void header(List<String> names) {
    if (started) {
      out.raw("\n");
    }
    started = true;
    row(new ArrayList<>(names));
  }

  @Override
  public void row(List<@Nullable String> values) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      line.append(i == 0 ? "" : ",").append(Texts.csvField(Objects.toString(values.get(i), "")));
    }
    // CSV readers skip an empty line, and would lose the row.
    String text = line.isEmpty() ? "\"\"" : line.toString();
    out.raw((out.isTerminal() ? Printable.keepingLayout(text) : text) + "\n");
  }
}
