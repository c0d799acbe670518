package io.sluice.internal.store;

import io.sluice.internal.store.commit.PendingCommits;
import io.sluice.internal.store.dialect.Claim;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.dialect.StoreDialect;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.ConnectionSource;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.pool.ConnectionGate;
import io.sluice.internal.store.pool.PoolSize;
import io.sluice.internal.store.schema.OwnSchema;
import io.sluice.internal.store.schema.SchemaChoice;
import io.sluice.internal.store.vendor.Vendors;
import io.sluice.store.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The database that has Sluice's own tables, migrated and ready. Thread-safe. */
public final class Database implements AutoCloseable {
  /** The name of the claim on the schema. No process can have this name. */
  private static final String SCHEMA_CLAIM = "the schema";

  private static final Duration CLAIM_PAUSE = Duration.ofMillis(20);
  private static final int ATTEMPTS_BEFORE_WARNING = 250;

  private final DataSource source;
  private final StoreDialect dialect;
  private final NamedDatabases named;
  private final PendingCommits pending;
  private final OwnSchema schema;
  private final ConnectionGate gate;

  /** Closes the connections of Sluice's own. Null for a host's data source. */
  private final @Nullable Runnable closer;

  /** What a first connection has found out. */
  private record Layout(StoreDialect dialect, OwnSchema schema) {
    /** The connection is left without a transaction. */
    static Layout of(DataSource source, Connection first, SchemaChoice choice) throws SQLException {
      StoreDialect dialect = Vendors.storeDialectOf(source, first, choice.name());
      boolean automatic = first.getAutoCommit();
      first.setAutoCommit(false);
      try {
        return new Layout(
            dialect, OwnSchema.open(new TargetConnection(first, dialect), dialect, choice));
      } finally {
        first.rollback();
        first.setAutoCommit(automatic);
      }
    }
  }

  private Database(
      DataSource source, Layout layout, NamedDatabases named, @Nullable Runnable closer) {
    this.source = source;
    this.named = named;
    this.closer = closer;
    dialect = layout.dialect();
    schema = layout.schema();
    gate = new ConnectionGate(source, PoolSize.of(source));
    pending = new PendingCommits(dialect, this::furtherSession, named::receiptsOf);
    try {
      requireLeastPool();
      migrate();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** On a data source that its owner closes, and whose connections go back as they came. */
  public static Database of(DataSource source, SchemaChoice choice, NamedDatabases named) {
    Layout layout;
    try (Connection first = source.getConnection()) {
      layout = Layout.of(source, first, choice);
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
    return new Database(source, layout, named, null);
  }

  /** For one short command: no pool, and an H2 file is not served to other processes. */
  public static Database openForCommand(
      DatabaseAddress address, SchemaChoice choice, NamedDatabases named) {
    return open(address, choice, named, false);
  }

  /** For a running Sluice: pooled, and an H2 file is served to commands on this machine. */
  public static Database open(DatabaseAddress address, SchemaChoice choice, NamedDatabases named) {
    return open(address, choice, named, true);
  }

  private static Database open(
      DatabaseAddress address, SchemaChoice choice, NamedDatabases named, boolean pooled) {
    ConnectionSource plain = Vendors.storeConnections(address, pooled);
    // A pool would wait for its time-out before it passed on a wrong password.
    try (Connection first = plain.getConnection()) {
      Layout layout;
      try {
        layout = Layout.of(plain, first, choice);
      } catch (RuntimeException e) {
        plain.close();
        throw e;
      }
      ConnectionSource connections = layout.schema().on(plain);
      if (!pooled) {
        return new Database(connections, layout, named, connections::close);
      }
      ConnectionPool pool = new ConnectionPool("sluice", connections);
      return new Database(pool, layout, named, pool::close);
    } catch (SQLException e) {
      plain.close();
      throw StoreExceptions.of(e);
    }
  }

  private void requireLeastPool() {
    boolean coordinates = !named.names().isEmpty();
    int least = connectionsOfClaimedWork() + (coordinates ? 1 : 0);
    if (gate.size() < least) {
      String work =
          "Sluice"
              + (dialect.connectionsOfClaim() > 0 ? " on H2" : "")
              + (coordinates ? " with further databases" : "");
      throw StoreExceptions.badSetup(gate.tooSmall(work, least));
    }
  }

  private void migrate() {
    try (Session session = session()) {
      long format = Migrations.storedVersion(session);
      if (format != Migrations.CURRENT) {
        if (format >= Migrations.WITH_COMMITS) {
          // Their statements are those of the old format.
          PendingCommits.processes(session).forEach(it -> completeCommits(session, it));
        }
        schema.define(
            session,
            () -> {
              dialect.prepareClaims(session);
              Claim claim = claimSchema(session);
              try (claim) {
                Migrations.apply(session);
              }
            });
      }
      dialect.removeLeftovers(session, this::session);
    }
  }

  /**
   * Completes the pending commits of all processes, and commits. One whose database is away is left
   * to whoever next claims or locks its process.
   */
  public void completeCommits(Session session) {
    for (String process : PendingCommits.processes(session)) {
      try {
        completeCommits(session, process);
      } catch (StoreException e) {
        if (FailureClassifier.scopeOf(e) != FailureScope.OUTAGE) {
          throw e;
        }
        session.rollback();
      }
    }
  }

  private void completeCommits(Session session, String process) {
    pending.complete(session, process);
    session.commit();
  }

  /** The further databases, which close with this one. */
  public NamedDatabases named() {
    return named;
  }

  public TargetDatabase target(String name) {
    return named.target(name);
  }

  /** The dialect of a further database, or for null that of this one. */
  public Dialect dialectOf(@Nullable String database) {
    return database == null ? dialect : target(database).dialect();
  }

  /** A new session on a further database alone, or for null on this one. The caller closes it. */
  public TargetSession sessionOn(@Nullable String database) {
    return database == null ? session() : target(database).session();
  }

  /** A session on a connection that someone else has opened, and will commit and close. */
  Session sessionOver(Connection connection) {
    return new Session(connection, dialect, named, pending);
  }

  OwnSchema schema() {
    return schema;
  }

  public StoreDialect dialect() {
    return dialect;
  }

  public DataSource dataSource() {
    return source;
  }

  /** Who may take connections of the pool when. */
  public ConnectionGate gate() {
    return gate;
  }

  /** How many connections a session and its claim keep. */
  public int connectionsOfClaimedWork() {
    return 1 + dialect.connectionsOfClaim();
  }

  /** Whether the pool has room for a reader beside a run, even one that a message has begun. */
  public boolean hasConnectionForReading() {
    return gate.size() > connectionsOfClaimedWork() + 1;
  }

  /** A new session, which the caller closes. Unless its thread has one, it waits for its turn. */
  public Session session() {
    return session(1);
  }

  /** The same, for work that keeps so many connections in all. It takes the others as usual. */
  public Session session(int connections) {
    try {
      return begin(gate.connect(connections));
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  /** A session for work that will keep a claim. */
  public Session sessionForClaim() {
    return session(connectionsOfClaimedWork());
  }

  /** A session for a moment, on any thread, for work that someone with a connection waits for. */
  public Session furtherSession() {
    try {
      return begin(gate.connectBriefly());
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  /** A further session that only makes work faster, if the pool can spare it. */
  public Optional<Session> trySession() {
    try {
      ConnectionGate.Admitted admitted = gate.tryConnect().orElse(null);
      return admitted == null ? Optional.empty() : Optional.of(begin(admitted));
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  private Session begin(ConnectionGate.Admitted admitted) throws SQLException {
    Session session = sessionOver(admitted.connection());
    session.whenClosed(admitted.release());
    try {
      session.begin();
      if (closer == null) {
        session.waitForLocks();
      }
      if (closer == null && schema.isApart()) {
        session.enter(schema);
      }
    } catch (SQLException | RuntimeException e) {
      session.close();
      throw e;
    }
    return session;
  }

  /** Claims a name for work in the given session, unless someone else has it. */
  public Optional<Claim> tryClaim(Session session, String name) {
    return dialect.tryClaim(session, name, () -> session(0));
  }

  /** Like {@link #claimSchema}, but empty in place of waiting. */
  public Optional<Claim> tryClaimSchema(Session session) {
    return tryClaim(session, SCHEMA_CLAIM);
  }

  /**
   * Waits until nobody else is creating tables, and keeps others from it until the claim is closed.
   * Without this, two nodes that start together would both find a table missing and create it.
   * Commit before closing the claim.
   */
  public Claim claimSchema(Session session) {
    for (int attempt = 1; ; attempt++) {
      Optional<Claim> claim = tryClaimSchema(session);
      if (claim.isPresent()) {
        return claim.get();
      }
      session.rollback();
      if (attempt == ATTEMPTS_BEFORE_WARNING) {
        LoggerFactory.getLogger(Database.class)
            .warn("Waiting for another Sluice, which is creating or changing tables");
      }
      LockSupport.parkNanos(CLAIM_PAUSE.toNanos());
    }
  }

  @Override
  public void close() {
    pending.awaitPurge();
    gate.close();
    try (named) {
      if (closer != null) {
        closer.run();
      }
    }
  }
}
