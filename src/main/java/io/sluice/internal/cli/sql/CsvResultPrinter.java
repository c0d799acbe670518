package io.sluice.internal.cli.sql;

import io.sluice.internal.cli.output.Output;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.listing.Printable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints query results as RFC 4180 CSV, with an empty line between two results. */
final class CsvResultPrinter implements SqlScriptRunner.Results {
  private static final int BLOCK_CHARACTERS = 32_768;

  private final Output out;
  private final StringBuilder block = new StringBuilder();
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
    row(names.toArray(String[]::new));
  }

  @Override
  public int row(@Nullable String[] values) {
    int start = block.length();
    for (int i = 0; i < values.length; i++) {
      String value = values[i];
      if (i > 0) {
        block.append(',');
      }
      if (value != null) {
        block.append(Texts.csvField(value));
      }
    }
    // CSV readers skip an empty line, and would lose the row.
    block.append(block.length() == start ? "\"\"\n" : "\n");
    int characters = block.length() - start;
    if (block.length() >= BLOCK_CHARACTERS) {
      end();
    }
    return characters;
  }

  @Override
  public void end() {
    String text = block.toString();
    block.setLength(0);
    out.raw(out.isTerminal() ? Printable.keepingLayout(text) : text);
  }
}
