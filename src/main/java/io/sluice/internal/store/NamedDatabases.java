package io.sluice.internal.store;

import io.sluice.internal.store.commit.HostDatabase;
import io.sluice.internal.store.commit.Receipts;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.jdbc.MissingDriverException;
import io.sluice.internal.store.vendor.Vendors;
import io.sluice.internal.support.Jars;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Iterator;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The databases of {@code sluice.databases.NAME}, with drivers from the jars in a folder. Each is
 * reached only when it is asked for. Thread-safe.
 */
public final class NamedDatabases implements AutoCloseable {
  private static final int MOST_BROKEN_DRIVERS = 20;
  private static final String HOST = "the application";

  private final Map<String, DatabaseAddress> addresses;
  private final Path lib;
  private final Map<String, TargetDatabase> targets = new ConcurrentHashMap<>();
  private final Map<String, HostDatabase> hosts = new ConcurrentHashMap<>();
  private final String receiptTable;
  private final UnaryOperator<Connection> wrapping;
  private @Nullable URLClassLoader drivers;

  public NamedDatabases(Map<String, DatabaseAddress> addresses, Path lib) {
    this(addresses, lib, Receipts.TABLE, UnaryOperator.identity());
  }

  private NamedDatabases(
      Map<String, DatabaseAddress> addresses,
      Path lib,
      String receiptTable,
      UnaryOperator<Connection> wrapping) {
    this.addresses = Map.copyOf(addresses);
    this.lib = lib;
    this.receiptTable = receiptTable;
    this.wrapping = wrapping;
  }

  /**
   * The same databases with another table for receipts, and with each connection wrapped. They
   * share the drivers of these, and are to be closed first.
   */
  public NamedDatabases forTest(String otherReceiptTable, UnaryOperator<Connection> otherWrapping) {
    NamedDatabases other = new NamedDatabases(addresses, lib, otherReceiptTable, otherWrapping);
    other.drivers = new URLClassLoader(new URL[0], drivers());
    return other;
  }

  public static NamedDatabases none() {
    return new NamedDatabases(Map.of(), Path.of("lib"));
  }

  public Set<String> names() {
    return addresses.keySet();
  }

  /** A new connection for a user's query, which the caller closes. Any vendor will do. */
  public Connection connect(String name) throws SQLException {
    return connectionsTo(name).forQuery();
  }

  /** A database that has users' tables, of a vendor that Sluice has a dialect for. */
  public TargetDatabase target(String name) {
    TargetDatabase known = targets.get(name);
    if (known != null) {
      return known;
    }
    // A database that does not answer must not keep threads from the others.
    try {
      TargetDatabase opened = TargetDatabase.open(name, connectionsTo(name), receiptTable);
      TargetDatabase first = targets.putIfAbsent(name, opened);
      if (first == null) {
        return opened;
      }
      opened.close();
      return first;
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  /** Names the data source of the host's transaction manager, which is not Sluice's. */
  public void addHost(DataSource source) {
    hosts.put(HOST, new HostDatabase(HOST, source));
  }

  /** The host's database in which a route has its transactions. */
  public HostDatabase hostOf(String route, DataSource source) {
    HostDatabase usual = hosts.get(HOST);
    if (usual != null && usual.source().equals(source)) {
      return usual;
    }
    HostDatabase own = new HostDatabase(HOST + "'s route " + route, source);
    hosts.put(own.name(), own);
    return own;
  }

  /** Whether a transaction on this node can span two databases. */
  boolean areAny() {
    return !addresses.isEmpty() || !hosts.isEmpty();
  }

  /** Those of a further database, or of one of the host's. */
  Receipts receiptsOf(String name) {
    HostDatabase host = hosts.get(name);
    if (host == null && name.startsWith(HOST)) {
      throw StoreExceptions.of(
          new SQLTransientConnectionException(
              "a commit in the database of %s was broken off, and only the application can complete it. Start the application"
                  .formatted(name),
              "08007"));
    }
    return host == null ? target(name).receipts() : host.receipts();
  }

  private NamedConnections connectionsTo(String name) throws SQLException {
    return new NamedConnections(name, addressOf(name), driverOf(name), wrapping);
  }

  private DatabaseAddress addressOf(String name) throws SQLException {
    DatabaseAddress address = addresses.get(name);
    if (address == null) {
      throw new SQLException(
          "unknown database \"%1$s\". Set sluice.databases.%1$s.url.".formatted(name));
    }
    return address;
  }

  /** The driver that takes a database's URL. If there is none, the failure says which is needed. */
  public Driver driverOf(String name) throws SQLException {
    DatabaseAddress address = addressOf(name);
    String broken = "";
    // DriverManager hides drivers that the calling class cannot see.
    Iterator<Driver> found = ServiceLoader.load(Driver.class, drivers()).iterator();
    for (int failures = 0; failures < MOST_BROKEN_DRIVERS; ) {
      try {
        if (!found.hasNext()) {
          break;
        }
        Driver driver = found.next();
        if (driver.acceptsURL(address.url())) {
          return driver;
        }
      } catch (ServiceConfigurationError | LinkageError e) {
        // Such as one for a later Java. It may be another database's.
        broken = ". A driver there cannot be loaded: " + e.getMessage();
        failures++;
      }
    }
    throw new MissingDriverException(
        "no driver takes sluice.databases.%s.url; put the driver's jar%s in %s%s"
            .formatted(
                name,
                Vendors.driverFor(address).map(it -> " (" + it + ")").orElse(""),
                lib,
                broken));
  }

  private synchronized ClassLoader drivers() {
    if (drivers == null) {
      drivers = Jars.in(lib);
    }
    return drivers;
  }

  @Override
  public synchronized void close() {
    targets.values().forEach(TargetDatabase::close);
    try {
      if (drivers != null) {
        drivers.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
