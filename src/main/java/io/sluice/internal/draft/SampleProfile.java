package io.sluice.internal.draft;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.cursor.FileSample;
import io.sluice.internal.format.read.RecordReaders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What one pass over a sample file found.
 *
 * @param rows the number of sound rows
 */
record SampleProfile(
    String fileName,
    FileLayout layout,
    List<ColumnProfile> columns,
    long rows,
    List<String> remarks) {

  static SampleProfile of(Path file, Charset charset, Limits limits) throws IOException {
    String fileName = String.valueOf(file.getFileName());
    FileSample sample;
    try (InputStream in = Files.newInputStream(file)) {
      sample = RecordReaders.sample(in, fileName, charset, limits);
    }
    var remarks = new ArrayList<String>(sample.remarks());
    List<ColumnProfile> columns = columns(sample, remarks);
    List<FileField> fields = columns.stream().map(ColumnProfile::field).toList();
    try (RecordReader reader =
        RecordReaders.open(Files.newInputStream(file), fileName, sample.layout(), fields, limits)) {
      long rows = read(reader, columns, remarks);
      return new SampleProfile(fileName, sample.layout(), columns, rows, remarks);
    }
  }

  private static List<ColumnProfile> columns(FileSample sample, List<String> remarks) {
    var columns = new ArrayList<ColumnProfile>();
    List<String> headers = sample.names();
    List<String> names = DraftNames.columns(headers);
    for (int i = 0; i < headers.size(); i++) {
      String header = headers.get(i);
      if (sample.layout().header()
          && (header.isBlank() || Collections.frequency(headers, header) > 1)) {
        remarks.add("Column " + (i + 1) + " is left out, since it has no name of its own.");
      } else {
        boolean sameName =
            header.isEmpty()
                || header.equals(names.get(i))
                || (header.equalsIgnoreCase(names.get(i))
                    && headers.stream().filter(header::equalsIgnoreCase).count() == 1);
        boolean mayBeKey = names.get(i).equals("id") || columns.isEmpty();
        columns.add(
            new ColumnProfile(names.get(i), sameName ? null : header, mayBeKey, headers.size()));
      }
    }
    if (columns.isEmpty()) {
      throw new UnreadableFileException("no column of the file has a name of its own");
    }
    return columns;
  }

  private static long read(RecordReader reader, List<ColumnProfile> columns, List<String> remarks)
      throws IOException {
    long rows = 0;
    long faulty = 0;
    String firstFault = "";
    for (SourceRecord record = reader.next(); record != null; record = reader.next()) {
      if (record.fault() == null) {
        rows++;
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).add(record.cells().get(i));
        }
      } else if (faulty++ == 0) {
        firstFault = "line " + record.line() + ": " + record.fault();
      }
    }
    if (faulty > 0) {
      remarks.add("Malformed rows will be held: " + faulty + ", first on " + firstFault + ".");
    }
    if (rows == 0) {
      remarks.add("The file has no rows to tell the types by.");
    }
    return rows;
  }
}
