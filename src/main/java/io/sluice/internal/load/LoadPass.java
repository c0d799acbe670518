package io.sluice.internal.load;

import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.Feed;
import java.util.List;
import java.util.Optional;

/** One way through the records of a delivery, or through those that are held. */
interface LoadPass {

  /** Opens the records. The run closes them. */
  Feed open();

  void validate(List<LoadRow> chunk);

  void publish(List<LoadRow> chunk);

  /** Whether the remaining records are left to the next run. */
  default boolean isCutShort() {
    return false;
  }

  /** Ends the pass, and returns the one that has to follow over the same records, if any. */
  Optional<LoadPass> conclude();
}
