package io.sluice.internal.run.pipeline;

import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.quarantine.index.HeldSelection;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The first step of a pass: its records, a chunk at a time. */
@FunctionalInterface
public interface Source<R> extends AutoCloseable {
  /** The next chunk, which is empty only at the end. */
  List<R> next();

  /** Waits a moment for the next chunk, and tells whether it is at hand. */
  default boolean awaitNext() {
    return false;
  }

  @Override
  default void close() {}

  /** The same, with a function applied to each chunk. A chunk that it makes empty is skipped. */
  default <T> Source<T> map(Function<List<R>, List<T>> function) {
    return readBy(
        () -> {
          for (List<R> chunk = next(); !chunk.isEmpty(); chunk = next()) {
            List<T> mapped = function.apply(chunk);
            if (!mapped.isEmpty()) {
              return mapped;
            }
          }
          return List.of();
        });
  }

  /** The same, which ends early once the condition holds. */
  default Source<R> until(BooleanSupplier condition) {
    return readBy(() -> condition.getAsBoolean() ? List.of() : next());
  }

  /** A source of other chunks, which closes this one. */
  default <T> Source<T> readBy(Supplier<List<T>> chunks) {
    Source<R> source = this;
    return new Source<>() {
      @Override
      public List<T> next() {
        return chunks.get();
      }

      @Override
      public boolean awaitNext() {
        return source.awaitNext();
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  /** Reads until a chunk passes the test, and closes the source. */
  default boolean anyChunk(Predicate<List<R>> test) {
    try (Source<R> source = this) {
      for (List<R> chunk = source.next(); !chunk.isEmpty(); chunk = source.next()) {
        if (test.test(chunk)) {
          return true;
        }
      }
      return false;
    }
  }

  /** Reads to the end, and closes the source. */
  default void forEachChunk(Consumer<List<R>> visitor) {
    anyChunk(
        chunk -> {
          visitor.accept(chunk);
          return false;
        });
  }

  /** The held records of a process, oldest first. */
  static Source<HeldRecord> ofHeld(Session session, String process, int rows) {
    return ofHeld(session, process, rows, HeldSelection.all());
  }

  /** The same, but only the selected ones. */
  static Source<HeldRecord> ofHeld(
      Session session, String process, int rows, HeldSelection selection) {
    return new HeldPages(session, process, rows, selection)::next;
  }

  /** One chunk that is at hand. */
  static <R> Source<R> of(List<R> records) {
    Iterator<List<R>> chunks = List.of(records).iterator();
    return () -> chunks.hasNext() ? chunks.next() : List.of();
  }
}
