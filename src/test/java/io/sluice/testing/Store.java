package io.sluice.testing;

import io.sluice.internal.store.Address;
import io.sluice.internal.store.Connections;
import java.nio.file.Path;

/** The databases on which every behaviour must be the same. */
public enum Store {
  H2,
  POSTGRES;

  /** A new and empty database for a home. */
  public Address newDatabase(Path home) {
    return this == H2
        ? Connections.h2In(home.resolve("data/db"))
        : new Address(Postgres.shared().newDatabase(), null, null);
  }
}
