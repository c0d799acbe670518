package io.sluice.internal.load.overlap;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.LoadInput;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.FileRemainder;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.metadata.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Joins the parts of a file that its sender has written piece by piece, and that were taken one by
 * one.
 */
public record SplitFile(LoadPlan plan, LoadInput input) {
  private static final Pattern WORD = Pattern.compile("\\p{L}{2}");

  /**
   * What a readable file has.
   *
   * @param wellFormed whether no record before the last is malformed
   */
  private record Shape(long records, @Nullable SourceRecord last, boolean wellFormed) {}

  /** Joins a file that cannot be read by itself to those before it, if it goes on from them. */
  public Optional<RunException> joinRejected(Run run, Settings settings) {
    return join(FileRemainder.of(run, settings));
  }

  /** Where no header is needed, the rest of a line shows only as a malformed first record. */
  public Optional<RunException> joinStaged(Run run, Settings settings) {
    SourceRecord first = input.recordAt(run.delivery().orElseThrow(), 1);
    return first == null || first.fault() == null
        ? Optional.empty()
        : join(
            FileRemainder.of(run, settings).stream()
                .filter(FileRemainder::startsInMidLine)
                .toList());
  }

  private Optional<RunException> join(List<FileRemainder> ways) {
    try {
      for (FileRemainder rest : ways) {
        if (!rest.startsAnew() && fits(rest)) {
          return Optional.of(rest.join());
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean fits(FileRemainder rest) throws IOException {
    Shape whole = shapeOf(rest.joined());
    if (whole == null) {
      return false;
    }
    Shape first = shapeOf(rest.first());
    if (first != null && !rest.hasSeveralParts()) {
      return goesOn(rest, first, whole);
    }
    // Only this part makes the others readable, as by closing a quote or bringing the trailer.
    return whole.wellFormed()
        && shapeOf(rest.start()) == null
        && (first == null || goesOn(rest, first, whole));
  }

  /** Whether rows follow the first part, and not another file's title, header or note. */
  private boolean goesOn(FileRemainder rest, Shape first, Shape whole) {
    Delivery joined = rest.joined();
    SourceRecord cut = first.last();
    SourceRecord next = input.recordAt(joined, first.records() + 1);
    if (cut == null || !rest.startsInMidLine()) {
      return rest.followsSoon() && next != null && hasTypedValue(next);
    }
    SourceRecord completed = input.recordAt(joined, first.records());
    if (completed == null || completed.fault() != null) {
      return false;
    }
    if (next != null && next.fault() == null) {
      return hasTypedValue(next) || (hasOnlyTexts() && textsGoOn(rest, cut, completed, next));
    }
    // A line of words is as likely to be a note, such as "No data".
    return whole.records() <= first.records() + 1
        && LoadRow.of(null, 0, completed, plan).row.isSound()
        && (cut.fault() != null || !WORD.matcher(addedTo(cut, completed)).find());
  }

  /** A header could pass for a row of texts, so all else has to speak for one. */
  private boolean textsGoOn(
      FileRemainder rest, SourceRecord cut, SourceRecord completed, SourceRecord next) {
    return rest.followsSoon()
        && plan.nameFields().others().size() > 1
        && !addedTo(cut, completed).isEmpty()
        && !namesAColumn(completed)
        && !namesAColumn(next);
  }

  private static String addedTo(SourceRecord cut, SourceRecord completed) {
    return completed.text().substring(Math.min(cut.text().length(), completed.text().length()));
  }

  private boolean hasOnlyTexts() {
    return plan.nameFields().others().stream().allMatch(SplitFile::isText);
  }

  private static boolean isText(FileField field) {
    return field.value().type().equals(ColumnType.TEXT);
  }

  private boolean namesAColumn(SourceRecord record) {
    return record.cells().stream().anyMatch(cell -> cell != null && isColumnName(cell.text()));
  }

  private boolean isColumnName(String text) {
    return plan.nameFields().others().stream()
        .anyMatch(
            field ->
                field.name().equalsIgnoreCase(text)
                    || field.headers().stream().anyMatch(text::equalsIgnoreCase));
  }

  /** Whether it has a number, a date or a boolean in its place, which no header has. */
  private boolean hasTypedValue(SourceRecord record) {
    List<FileField> fields = plan.nameFields().others();
    @Nullable Object[] values = LoadRow.of(null, 0, record, plan).row.values();
    for (int i = 0; record.fault() == null && i < fields.size(); i++) {
      Cell cell = record.cells().get(i);
      if (!isText(fields.get(i))
          && cell != null
          && !cell.text().isEmpty()
          && values[plan.columns().names().indexOf(fields.get(i).name())] != null) {
        return true;
      }
    }
    return false;
  }

  /** Null if it cannot be read. */
  private @Nullable Shape shapeOf(Delivery delivery) throws IOException {
    long records = 0;
    SourceRecord last = null;
    boolean wellFormed = true;
    try (RecordReader reader = input.open(delivery)) {
      for (SourceRecord record = reader.next(); record != null; record = reader.next()) {
        wellFormed &= last == null || last.fault() == null;
        last = record;
        records++;
      }
    } catch (UnreadableFileException e) {
      return null;
    }
    return new Shape(records, last, wellFormed);
  }
}
