package io.sluice.format;

import java.io.Closeable;
import java.io.IOException;

/** A cursor over the records of one kind of file, which builds a record only when asked. */
interface Rows extends Closeable {

  /** Moves to the next record and makes every check that can reject the file; false at the end. */
  boolean advance() throws IOException;

  /** The current record as delivered. */
  String text();

  /** The current record. */
  SourceRecord record();
}
