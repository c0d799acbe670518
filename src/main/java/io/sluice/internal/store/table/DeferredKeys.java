package io.sluice.internal.store.table;

import static java.util.stream.Collectors.joining;

import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.Claim;
import io.sluice.internal.store.dialect.PrimaryKeys;
import io.sluice.internal.store.dialect.SqlError;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.store.StoreException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets the first load of a table that Sluice has created do without its primary key until the end.
 *
 * <p>Such a table has a row in sluice_new_table, which names the key from before it is dropped
 * until it is back. So whoever finds that row after a crash can put the key back. Each method works
 * in a session of its own, since H2 commits when a table is altered.
 *
 * @param further the database of the tables, or null for Sluice's own
 * @param repeats null to leave a table without its key for as long as a key repeats in it
 */
public record DeferredKeys(Database database, @Nullable String further, @Nullable Repeats repeats) {
  private static final Logger LOG = LoggerFactory.getLogger(DeferredKeys.class);

  /** Others may repeat a further key between two attempts. */
  private static final int MOST_BUILDS = 5;

  /** Only someone who has written to the table beside the load can have repeated a key. */
  @FunctionalInterface
  public interface Repeats {
    /** Takes the rows that meet a condition in SQL out of the table, and keeps them elsewhere. */
    void moveOut(Session session, String condition);
  }

  private record Missing(String entry, String process, PrimaryKeys.Constraint key) {
    @Nullable String further() {
      return entry.contains(":") ? entry.substring(0, entry.lastIndexOf(':')) : null;
    }

    String table() {
      return entry.substring(entry.lastIndexOf(':') + 1);
    }
  }

  public DeferredKeys(Database database, @Nullable Repeats repeats) {
    this(database, null, repeats);
  }

  /** How sluice_new_table names a table. */
  private static String entryOf(@Nullable String further, String table) {
    return further == null ? table : further + ":" + table;
  }

  /** Notes that Sluice has just created a table with a key. */
  static void noteCreated(Session session, @Nullable String further, String table) {
    forget(session, entryOf(further, table));
    session.update("insert into sluice_new_table (table_name) values (?)", entryOf(further, table));
  }

  /** The tables that lack their key for now. It stays complete under the claim on the schema. */
  static Set<String> tablesWithoutKey(Session session, @Nullable String further) {
    return missing(session).stream()
        .filter(it -> Objects.equals(it.further(), further))
        .map(Missing::table)
        .collect(Collectors.toSet());
  }

  private static List<Missing> missing(Session session) {
    return session.list(
        "select * from sluice_new_table where process is not null",
        row ->
            new Missing(
                row.getString("table_name"),
                row.getString("process"),
                new PrimaryKeys.Constraint(
                    row.getString("table_sql"),
                    row.getString("key_name"),
                    row.getString("key_columns"))));
  }

  private static void forget(Session session, String entry) {
    session.update("delete from sluice_new_table where table_name = ?", entry);
  }

  /** Whether Sluice has created a table, and no large load has begun on it. */
  public boolean isNew(Session session, String table) {
    return session.exists(
        "select 1 from sluice_new_table where table_name = ? and process is null",
        entryOf(further, table));
  }

  /**
   * Drops the key of a table that is new and empty, and tells whether it has. The caller has the
   * claim on the process, and has to {@link #restore} the key before its delivery is finished.
   */
  public boolean tryDrop(TableSpec spec, String process) {
    Optional<Session> spare =
        database.hasConnectionForReading() ? database.trySession() : Optional.empty();
    if (spare.isEmpty()) {
      return false;
    }
    try (Session session = spare.get()) {
      Claim schema =
          isNew(session, spec.name()) ? database.tryClaimSchema(session).orElse(null) : null;
      if (schema == null) {
        return false;
      }
      try (schema) {
        if (drop(session, spec, process)) {
          return true;
        }
      }
    }
    restore(spec.name());
    return false;
  }

  private boolean drop(Session session, TableSpec spec, String process) {
    TargetSession target = session.on(further);
    PrimaryKeys.Constraint key = removableKey(target, spec).orElse(null);
    if (key == null) {
      forget(session, entryOf(further, spec.name()));
      session.commit();
      return false;
    }
    session.update(
        """
        update sluice_new_table set process = ?, table_sql = ?, key_name = ?, key_columns = ?
        where table_name = ?
        """,
        process,
        key.table(),
        key.name(),
        key.columns(),
        entryOf(further, spec.name()));
    if (further != null) {
      // The other database may keep what this one loses in a crash.
      session.commitDurably();
    }
    try {
      keysOf(target).drop(target, key);
    } catch (StoreException inUse) {
      session.rollback();
      return false;
    }
    // Someone may have written a row since the last look.
    boolean empty = isEmpty(target, key.table());
    session.commitLazily();
    return empty;
  }

  private static Optional<PrimaryKeys.Constraint> removableKey(
      TargetSession session, TableSpec spec) {
    Catalog catalog = new Catalog(session);
    StoredTable table = catalog.find(spec.name()).orElse(null);
    StoredTable.PrimaryKey key = catalog.primaryKey(spec.name()).orElse(null);
    if (table == null
        || key == null
        || !key.columns().equals(Set.copyOf(spec.key()))
        || !table.indexes().contains(new StoredTable.Index(spec.key(), true))
        || !isEmpty(session, table.sql())) {
      return Optional.empty();
    }
    List<StoredColumn> columns =
        spec.key().stream().map(name -> table.column(name).orElseThrow()).toList();
    if (columns.stream().anyMatch(session.dialect()::sortsSpecially)) {
      return Optional.empty();
    }
    String listed = columns.stream().map(StoredColumn::sql).collect(joining(", "));
    return session
        .dialect()
        .primaryKeys()
        .flatMap(keys -> keys.removable(session, table, spec.key()))
        .map(name -> new PrimaryKeys.Constraint(table.sql(), name, listed));
  }

  private static PrimaryKeys keysOf(TargetSession target) {
    return target.dialect().primaryKeys().orElseThrow();
  }

  private static boolean isEmpty(TargetSession session, String table) {
    return !session.exists("select 1 from " + table);
  }

  /**
   * Puts the key of a table back if it is missing. The caller has the claim on the process that
   * loads the table, and nothing uncommitted in that table.
   */
  public void restore(String table) {
    ifMissing(table, this::complete);
  }

  /** The first part of {@link #restore}, for which the caller may have read the table. */
  public void buildIndex(String table) {
    ifMissing(table, this::build);
  }

  private void ifMissing(String table, BiConsumer<Session, Missing> work) {
    try (Session session = database.session()) {
      missing(session).stream()
          .filter(it -> it.entry().equals(entryOf(further, table)))
          .forEach(it -> work.accept(session, it));
    }
  }

  /**
   * Puts back the keys whose loads have died, also those of a process that is paused or gone. One
   * that cannot be built is left to the run that takes the delivery over.
   */
  public void restoreAbandoned(Session session) {
    for (Missing missing : missing(session)) {
      Claim process = database.tryClaim(session, missing.process()).orElse(null);
      try (process) {
        if (process != null) {
          new DeferredKeys(database, missing.further(), repeats).restore(missing.table());
        }
      } catch (StoreException e) {
        LOG.warn("The table {} is still without its key: {}", missing.table(), e.getMessage());
      }
    }
  }

  private void complete(Session session, Missing missing) {
    TargetSession target = session.on(further);
    Catalog catalog = new Catalog(target);
    if (catalog.find(missing.table()).isPresent()
        && catalog.primaryKey(missing.table()).isEmpty()) {
      build(session, missing);
      try {
        keysOf(target).attach(target, missing.key());
      } catch (StoreException e) {
        if (!FailureClassifier.isLockTimeout(e)) {
          throw e;
        }
        // The unique index does the key's work until the next start.
        session.rollback();
        return;
      }
    }
    forget(session, missing.entry());
    session.commitLazily();
  }

  private void build(Session session, Missing missing) {
    TargetSession target = session.on(further);
    PrimaryKeys keys = keysOf(target);
    for (int attempt = 1; ; attempt++) {
      try {
        keys.build(target, missing.key());
        session.commitLazily();
        return;
      } catch (StoreException e) {
        if (repeats == null
            || attempt == MOST_BUILDS
            || FailureClassifier.meaningOf(e.sqlCause()) != SqlError.DUPLICATE_KEY) {
          throw e;
        }
        session.rollback();
        if (further != null) {
          session.coordinate(missing.process());
        }
        repeats.moveOut(session, keys.isOverwritten(missing.key()));
        session.commit();
      }
    }
  }
}
