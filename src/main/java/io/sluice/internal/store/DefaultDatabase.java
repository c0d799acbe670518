package io.sluice.internal.store;

import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.vendor.h2.H2Connections;
import java.nio.file.Path;

/** The addresses of the databases that Sluice uses when none is configured. */
public final class DefaultDatabase {
  private DefaultDatabase() {}

  /** The default database: H2 in a file in the given folder. */
  public static DatabaseAddress h2In(Path folder) {
    if (folder.toAbsolutePath().toString().contains(";")) {
      throw StoreExceptions.of(
          "H2 cannot keep its file in %s, since the path has a semicolon; move the home, or set sluice.database.url"
              .formatted(folder));
    }
    String url = "jdbc:h2:file:" + folder.toAbsolutePath().resolve("sluice");
    return new DatabaseAddress(url + H2Connections.LIKE_POSTGRES, "sa", "");
  }

  /** Like the default database, but in memory, and gone with its last connection. */
  public static DatabaseAddress h2InMemory(String name) {
    return new DatabaseAddress(
        "jdbc:h2:mem:" + name + H2Connections.LIKE_POSTGRES + ";DB_CLOSE_DELAY=10", "sa", "");
  }
}
