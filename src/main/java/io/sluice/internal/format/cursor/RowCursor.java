package io.sluice.internal.format.cursor;

import io.sluice.internal.format.Header;
import io.sluice.internal.format.SourceRecord;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A cursor over the records of one kind of file, which builds a record only when asked. */
public interface RowCursor extends Closeable {

  /** Moves to the next record and makes every check that can reject the file; false at the end. */
  boolean advance() throws IOException;

  /** The current record as delivered. */
  String text();

  /** The current record. */
  SourceRecord record();

  /** The {@link ValuesDigest} of the current record. */
  default long digest() {
    return ValuesDigest.of(record());
  }

  /** Where the current record starts. */
  long line();

  /** Where the declared fields stand among the columns of {@link #current}. */
  Header header();

  /** Null if the current record is malformed. */
  @Nullable CurrentRow current();

  /** The last line of dashes between the previous record and this one, or the end. */
  default @Nullable String ruleAbove() {
    return null;
  }

  /** How many lines of dashes and headers of further pages it has passed so far. */
  default long linesPassedOver() {
    return 0;
  }

  /** Rejects a file that had no header to show a column missing, after {@link #current} of all. */
  default void requireColumns() {}
}
