package io.sluice.internal.load.source;

import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Where the deliveries of a load come from, and how they are read. */
public sealed interface LoadInput permits FileInput, QueryInput {

  /** Gives the run a delivery, if it is to have one and has not taken one over. */
  void stage(Run run);

  RecordReader open(Delivery delivery) throws IOException;

  /**
   * Lets a delivery that has loaded be read again, though it lacks columns that are declared now.
   */
  default void expectOlderColumns(Delivery delivery) throws IOException {}

  /** Is added to the digest of each record, for the values that it gets from its file's name. */
  default long digestOfName(Delivery delivery) {
    return 0;
  }

  /** Counted from 1; null if there is no such record, or the delivery cannot be read. */
  default @Nullable SourceRecord recordAt(Delivery delivery, long position) {
    try (RecordReader reader = open(delivery)) {
      for (long skipped = 1; skipped < position && reader.skip(); ) {
        skipped++;
      }
      return reader.next();
    } catch (UnreadableFileException e) {
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
