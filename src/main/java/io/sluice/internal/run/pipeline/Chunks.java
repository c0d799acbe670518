package io.sluice.internal.run.pipeline;

import io.sluice.internal.run.state.RunException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The chunks of a run, for the splitter of its route. */
public final class Chunks<T> implements Iterator<T> {
  private final Supplier<Optional<T>> source;
  private final BooleanSupplier runHasFailed;
  private Optional<T> coming = Optional.empty();
  private boolean exhausted;
  private boolean broken;

  Chunks(Supplier<Optional<T>> source, BooleanSupplier runHasFailed) {
    this.source = source;
    this.runHasFailed = runHasFailed;
  }

  @Override
  public boolean hasNext() {
    // After a failure Camel's splitter still asks for all that is left, only to drop it.
    if (broken || runHasFailed.getAsBoolean()) {
      return false;
    }
    if (coming.isEmpty() && !exhausted) {
      broken = true;
      coming = source.get();
      broken = false;
      exhausted = coming.isEmpty();
    }
    return !exhausted;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    T chunk = coming.orElseThrow();
    coming = Optional.empty();
    return chunk;
  }

  /** A splitter that stops early for a reason of its own must not pass for a finished run. */
  public void requireExhausted() {
    if (!exhausted) {
      throw RunException.failed("the route stopped before the last chunk");
    }
  }
}
