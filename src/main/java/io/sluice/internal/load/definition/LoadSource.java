package io.sluice.internal.load.definition;

import io.sluice.internal.format.FileLayout;
import io.sluice.internal.process.FileIntake;
import io.sluice.internal.process.problem.Located;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where the deliveries of a load come from. */
public sealed interface LoadSource {

  record Files(FileIntake intake, FileLayout layout) implements LoadSource {}

  /** A query on the named database, or on Sluice's own. */
  record Query(Located sql, @Nullable Located database, @Nullable Since since)
      implements LoadSource {}

  /** Reads only the rows in which a column of the query's result has grown. */
  record Since(Located column, @Nullable Overlap overlap) {}

  /** How far back a query reads again, for transactions that committed late. */
  sealed interface Overlap {
    record Time(Duration duration) implements Overlap {}

    record Steps(long count) implements Overlap {}
  }
}
