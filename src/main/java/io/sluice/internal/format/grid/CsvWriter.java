package io.sluice.internal.format.grid;

import io.sluice.internal.format.value.Texts;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Writes RFC 4180 CSV in UTF-8. It starts with a byte-order mark, without which Excel assumes
 * another charset.
 */
final class CsvWriter implements GridWriter {
  private final Writer out;

  CsvWriter(OutputStream stream) throws IOException {
    out = new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8));
    out.write('\uFEFF');
  }

  @Override
  public void row(List<String> texts, IntPredicate marked) throws IOException {
    for (int i = 0; i < texts.size(); i++) {
      String text = CellText.guarded(texts.get(i));
      // A spreadsheet may split at these as well, and take what follows for a formula.
      boolean splittable = text.indexOf(';') >= 0 || text.indexOf('\t') >= 0;
      out.append(i == 0 ? "" : ",")
          .append(splittable ? Texts.csvQuoted(text) : Texts.csvField(text));
    }
    out.write("\r\n");
  }

  @Override
  public void finish() throws IOException {
    out.flush();
  }
}
