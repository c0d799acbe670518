package io.sluice.internal.store;

import io.sluice.internal.store.dialect.Claim;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * Makes commands and nodes that start together take turns at the tables. Each first looks at what
 * exists and then makes the rest, which fails or makes it twice if another comes in between.
 */
final class SchemaTurn {
  /** No process can have this name. */
  private static final String NAME = "the schema";

  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final int QUIET_ATTEMPTS = 250;

  private SchemaTurn() {}

  static Claim await(Database database, Session session) {
    for (int attempt = 1; ; attempt++) {
      Optional<Claim> turn = database.tryClaim(session, NAME);
      if (turn.isPresent()) {
        return turn.get();
      }
      session.rollback();
      if (attempt == QUIET_ATTEMPTS) {
        LoggerFactory.getLogger(SchemaTurn.class)
            .warn("Waiting for another Sluice, which is creating or changing tables");
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }
}
