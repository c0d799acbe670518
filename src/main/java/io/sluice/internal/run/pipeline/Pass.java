package io.sluice.internal.run.pipeline;

import io.sluice.internal.run.state.Counts;
import java.util.List;
import java.util.Optional;

/**
 * One way through some records, such as those of a delivery or those that are held. The {@link
 * Pipeline} takes each chunk from the source through {@link #evaluate} and {@link #apply}, and then
 * commits it.
 *
 * @param <R> a record as it is read
 * @param <E> a chunk as it has been evaluated
 */
public interface Pass<R, E> {
  /** Opens the records. The pipeline closes them. */
  Source<R> open();

  /** Finds what is to become of each record. Changes nothing. */
  E evaluate(List<R> chunk);

  /** Writes or sends what is sound, and reports each record to the quarantine. */
  Applied apply(E chunk);

  /** Called by a {@link LockingPass} when what it has read of the quarantine may be outdated. */
  default void operatorHasActed() {}

  /** If false, the pass is part of the run's last transaction, and counts only once it is over. */
  default boolean commitsEachChunk() {
    return true;
  }

  /** Whether nothing outside the database relies on a chunk's commit before the run has ended. */
  default boolean commitsLazily() {
    return false;
  }

  /** Whether the chunk that has just been applied may wait for the commit of the next. */
  default boolean mayShareCommit() {
    return false;
  }

  /** Whether a chunk may be evaluated and applied while those before it are uncommitted. */
  default boolean mayJoin(List<R> chunk) {
    return false;
  }

  /** Writes what {@link #apply} has put off until the commit, and returns the counts of that. */
  default Counts beforeCommit() {
    return Counts.NONE;
  }

  /**
   * Ends the pass.
   *
   * @param counts those of all its chunks
   * @return a pass that has to go over the same records, and whose counts replace uncommitted ones
   */
  default Optional<Pass<?, ?>> conclude(Counts counts) {
    return Optional.empty();
  }
}
