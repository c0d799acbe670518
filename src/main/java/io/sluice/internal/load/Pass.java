package io.sluice.internal.load;

import java.util.List;
import java.util.Optional;

/** One way through the records of a delivery, or through those that are held. */
interface Pass {

  /** Opens the records. The run closes them. */
  Feed open();

  void validate(List<Candidate> chunk);

  void publish(List<Candidate> chunk);

  /** Whether the remaining records are left to the next run. */
  default boolean isCutShort() {
    return false;
  }

  /** Ends the pass, and returns the one that has to follow over the same records, if any. */
  Optional<Pass> conclude();
}
