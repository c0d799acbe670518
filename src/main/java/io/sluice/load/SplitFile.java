package io.sluice.load;

import io.sluice.format.SourceRecord;
import io.sluice.process.Settings;
import io.sluice.run.Delivery;
import io.sluice.run.Remainder;
import io.sluice.run.Run;
import io.sluice.run.RunException;
import io.sluice.store.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Mends a file that its sender has written in two parts, of which the first has loaded. */
record SplitFile(Plan plan, Sender sender) {
  /**
   * Joins a file that cannot be read by itself to the one before, if it completes that one's last
   * row and goes on with a sound one. A header would not pass for that, unless all values are
   * texts.
   */
  Optional<RunException> join(Run run, Settings settings) {
    Remainder rest = Remainder.of(run, settings).orElse(null);
    if (rest == null
        || plan.columns().fields().stream()
            .allMatch(it -> it.value().type().equals(ColumnType.TEXT))) {
      return Optional.empty();
    }
    Delivery whole = rest.joined();
    SourceRecord completed = sender.recordAt(whole, whole.records());
    SourceRecord next = sender.recordAt(whole, whole.records() + 1);
    // A single line of words is as likely to be a note, such as "No data".
    if (completed == null
        || !isReadable(completed)
        || (next == null ? !endsInANumber(completed) : !isReadable(next))) {
      return Optional.empty();
    }
    try {
      return Optional.of(rest.join());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean endsInANumber(SourceRecord record) {
    return Character.isDigit(record.text().charAt(record.text().length() - 1));
  }

  private boolean isReadable(SourceRecord record) {
    return Candidate.of(0, record, plan).row.isSound();
  }
}
