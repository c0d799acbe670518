package io.sluice.internal.draft;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.survey.FileSurvey;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.ValueReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads a sample with the proposed types, since some faults show only once the columns are typed.
 */
record TrialRead(Path file, FileLayout layout, Limits limits) {
  /** For each column in which a value would be held, the reason for the first such value. */
  Map<String, String> refusals(List<FileField> fields) throws IOException {
    String name = String.valueOf(file.getFileName());
    FileSurvey survey = FileSurvey.of(Files.newInputStream(file), name, layout, fields, limits);
    List<ValueReader> readers =
        fields.stream().map(field -> ValueReader.of(field.value(), field.key(), null)).toList();
    var refusals = new HashMap<String, String>();
    try (RecordReader reader = survey.open(Files.newInputStream(file))) {
      for (SourceRecord record = reader.next(); record != null; record = reader.next()) {
        for (int i = 0; i < fields.size() && record.fault() == null; i++) {
          try {
            readers.get(i).read(record.cells().get(i));
          } catch (BadValueException e) {
            refusals.putIfAbsent(
                fields.get(i).name(), "line " + record.line() + ": " + e.getMessage());
          }
        }
      }
    }
    return refusals;
  }
}
