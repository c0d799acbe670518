package io.sluice.testing;

import io.sluice.internal.store.DefaultDatabase;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import java.nio.file.Path;

/** The databases on which every behaviour must be the same. */
public enum Store {
  H2,
  POSTGRES;

  /** A new and empty database for a home. */
  public DatabaseAddress newDatabase(Path home) {
    return this == H2
        ? DefaultDatabase.h2In(home.resolve("data/db"))
        : new DatabaseAddress(Postgres.shared().newDatabase(), null, null);
  }
}
