package io.sluice.internal.store;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.store.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session on a database that has target tables, with its dialect. Code that takes this type in
 * place of a {@code Session} cannot rely on Sluice's own tables being in the same database.
 */
public interface TargetSession extends SqlRunner {
  Dialect dialect();

  /** The first rows of a query, which should have an {@code order by}. */
  default <T> List<T> page(
      String query, int rows, Mapper<T> mapper, @Nullable Object... parameters) {
    return list(dialect().limit(query, rows), mapper, parameters);
  }

  /** The value of a query's first row; empty if there is no row or the value is null. */
  default <T> Optional<T> first(
      String query, Mapper<@Nullable T> mapper, @Nullable Object... parameters) {
    return find(dialect().limit(query, 1), mapper, parameters);
  }

  /** The number in a query's first row, or 0 if there is none. */
  default long firstNumber(String query, @Nullable Object... parameters) {
    return number(dialect().limit(query, 1), parameters);
  }

  /** Whether a query gives any row. */
  default boolean exists(String query, @Nullable Object... parameters) {
    return !page(query, 1, row -> true, parameters).isEmpty();
  }

  /** Inserts a row unless one with its key exists, and tells whether it did. */
  default boolean insertIfAbsent(KeyedRow row) {
    return dialect().insertIfAbsent(this, row);
  }

  /** Inserts a row, or updates the one that has its key. */
  default void upsert(KeyedRow row) {
    dialect().upsert(this, row);
  }

  /** See {@link Dialect#changeMark}. */
  default Optional<String> changeMark(String table) {
    return dialect().changeMark(this, table);
  }

  /** See {@link Dialect#hasLooseCollation}. */
  default boolean hasLooseCollation(String table) {
    return dialect().hasLooseCollation(this, table);
  }

  /** Does the work, or none of it; returns the failure if the rows' values were refused. */
  default Optional<StoreException> attempt(Runnable work) {
    return attempt(work, FailureClassifier::isRefusal);
  }

  /** The same for work that writes to this database alone. Any other goes on unaffected. */
  default Optional<StoreException> attemptAlone(Runnable work) {
    return attempt(work);
  }

  /**
   * Begins work on this database alone, after all such work before it. Whatever else uses the
   * database in this session waits for it. Sluice's own database does the work at once.
   */
  default <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.completedFuture(work.get());
  }

  /** Commits so that the work survives a power cut, as it must before input is acknowledged. */
  default void commitDurably() {
    commit();
    dialect().flushCommits(this);
  }
}
