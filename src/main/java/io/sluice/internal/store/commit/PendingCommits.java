package io.sluice.internal.store.commit;

import io.sluice.internal.store.dialect.SessionZone;
import io.sluice.internal.store.dialect.StoreDialect;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.store.StoreException;
import java.sql.Savepoint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The transactions that may have committed in a target and not yet in Sluice's database. Each has
 * its statements in {@code sluice_commit} from before the one commit until the other. Thread-safe.
 *
 * <p>Part 0 of a commit is never committed. Its owner inserts it first, and so does whoever wants
 * to complete the commit, who thus waits for an owner that is alive. A negative part names a
 * further process whose work is in the commit.
 */
public final class PendingCommits {
  private static final Logger LOG = LoggerFactory.getLogger(PendingCommits.class);
  private static final int LOCK_SECONDS = 600;
  private static final int PURGE_SECONDS = 5;

  private final StoreDialect dialect;
  private final Supplier<SqlRunner> sessions;
  private final Function<String, Receipts> receipts;
  private final Executor purger = DaemonThreads.inOrder("sluice-receipts");
  private volatile CompletableFuture<?> purging = CompletableFuture.completedFuture(true);
  private volatile @Nullable String home;

  /** The zone is that of the session, in which the statements have cast their times. */
  private record Commit(String id, String process, String database, String zone) {}

  /**
   * For one database of Sluice's.
   *
   * @param sessions opens a session on it
   * @param receipts gives those of a target, by its name
   */
  public PendingCommits(
      StoreDialect dialect, Supplier<SqlRunner> sessions, Function<String, Receipts> receipts) {
    this.dialect = dialect;
    this.sessions = sessions;
    this.receipts = receipts;
  }

  /**
   * Makes it safe to commit the target and then Sluice's side, which the caller does next.
   *
   * @param processes those whose work is in the transaction
   * @param own Sluice's side of the transaction, without the recording
   */
  public void prepare(
      List<String> processes,
      SqlRunner own,
      StatementRecorder recorded,
      String database,
      SqlRunner target) {
    Commit commit =
        new Commit(UUID.randomUUID().toString(), processes.get(0), database, zoneOf(own));
    receipts.apply(database).write(target, commit.id(), home(own));
    insert(own, commit, 0, new byte[0]);
    int[] part = {0};
    try (SqlRunner spare = sessions.get()) {
      recorded.forEachBlock(block -> insert(spare, commit, ++part[0], block));
      for (int i = 1; i < processes.size(); i++) {
        Commit same = new Commit(commit.id(), processes.get(i), database, commit.zone());
        insert(spare, same, -i, new byte[0]);
      }
      spare.commit();
      dialect.flushCommits(spare);
    }
    // This also proves that the locks were still held when the statements became visible.
    if (delete(own, commit) < part[0] + processes.size()) {
      // The statements would stay, and be run a second time.
      throw StoreExceptions.badSetup(
          "a transaction that also writes to %s needs the isolation level READ COMMITTED"
              .formatted(database));
    }
  }

  /** To be called when both sides have committed. */
  public void committed(String database) {
    Receipts those = receipts.apply(database);
    if (those.countCommit()) {
      purge(database, those);
    }
  }

  /**
   * The same for a thread that still has a connection of the host's pool, which may be its last.
   */
  public void committedInHost(String database) {
    Receipts those = receipts.apply(database);
    if (those.countCommit()) {
      purging = CompletableFuture.runAsync(() -> purge(database, those), purger);
    }
  }

  /** To be called before Sluice's database closes, which a purge would keep open. */
  public void awaitPurge() {
    purging
        .exceptionally(any -> null)
        .completeOnTimeout(null, PURGE_SECONDS, TimeUnit.SECONDS)
        .join();
  }

  private void purge(String database, Receipts those) {
    try (SqlRunner spare = sessions.get()) {
      those.purge(home(spare), () -> stillPending(spare));
    } catch (StoreException e) {
      LOG.warn("Old receipts stay in {} for now: {}", database, e.getMessage());
    }
  }

  /** A crash could undo a commit that was just read, and its receipt would be needed again. */
  private Set<String> stillPending(SqlRunner sql) {
    List<String> ids = sql.list("select id from sluice_commit", row -> row.getString(1));
    dialect.ensureWaitForDisk(sql);
    sql.commit();
    dialect.flushCommits(sql);
    return Set.copyOf(ids);
  }

  /** The processes that have a pending commit. */
  public static List<String> processes(SqlRunner sql) {
    return sql.list("select distinct process from sluice_commit", row -> row.getString(1));
  }

  /**
   * Completes or drops each pending commit of a process, in the caller's transaction. One that it
   * shares with other processes comes after their earlier ones, on which it may build.
   *
   * @return whether there was any
   */
  public boolean complete(SqlRunner own, String process) {
    List<Commit> rows =
        own.list(
            """
            select id, process, database_name, time_zone from sluice_commit
            where part = 1 or part < 0 order by n
            """,
            row ->
                new Commit(row.getString(1), row.getString(2), row.getString(3), row.getString(4)));
    Map<String, List<Commit>> byId = new LinkedHashMap<>();
    rows.forEach(it -> byId.computeIfAbsent(it.id(), any -> new ArrayList<>()).add(it));
    List<List<Commit>> latestFirst = new ArrayList<>(byId.values());
    Collections.reverse(latestFirst);
    Set<String> concerned = new HashSet<>(Set.of(process));
    Deque<Commit> commits = new ArrayDeque<>();
    for (List<Commit> shared : latestFirst) {
      if (shared.stream().anyMatch(it -> concerned.contains(it.process()))) {
        shared.forEach(it -> concerned.add(it.process()));
        commits.addFirst(shared.get(0));
      }
    }
    commits.forEach(commit -> complete(own, commit));
    return !commits.isEmpty();
  }

  private void complete(SqlRunner own, Commit commit) {
    Savepoint before = own.savepoint();
    insert(own, commit, 0, new byte[0]);
    String query = "select part from sluice_commit where id = ? and part > 0 order by part";
    List<Integer> parts =
        own.list(dialect.forUpdate(own, query, LOCK_SECONDS), row -> row.getInt(1), commit.id());
    if (parts.isEmpty()) {
      // Its owner has finished it. Others who have seen it must not wait for this transaction.
      own.rollback(before);
    } else if (receipts.apply(commit.database()).has(commit.id(), home(own))) {
      LOG.info("{} completes work that {} has committed", commit.process(), commit.database());
      replay(own, commit, parts);
    }
    delete(own, commit);
    own.release(before);
  }

  private void replay(SqlRunner own, Commit commit, List<Integer> parts) {
    String zone = zoneOf(own);
    own.run(connection -> SessionZone.set(dialect, connection, commit.zone()));
    Optional<StoreException> failure =
        own.attempt(() -> parts.forEach(part -> replay(own, commit, part)), any -> true);
    own.run(connection -> SessionZone.set(dialect, connection, zone));
    if (failure.isPresent()) {
      // A refusal must not pass for that of whichever record is in hand now.
      throw FailureClassifier.isRefusal(failure.get()) || FailureClassifier.isMistake(failure.get())
          ? StoreExceptions.badSetup(
              "%s cannot complete work that %s has committed, and waits until this is mended: %s"
                  .formatted(commit.process(), commit.database(), failure.get().getMessage()))
          : failure.get();
    }
  }

  private void replay(SqlRunner own, Commit commit, int part) {
    byte[] block =
        own.find(
                "select content from sluice_commit where id = ? and part = ?",
                row -> row.getBytes(1),
                commit.id(),
                part)
            .orElseThrow();
    StatementLog.replay(block, dialect, own);
  }

  private String zoneOf(SqlRunner sql) {
    return sql.call(connection -> dialect.zoneOf(connection).orElse("UTC"));
  }

  private void insert(SqlRunner sql, Commit commit, int part, byte[] content) {
    sql.update(
        "insert into sluice_commit values (?, ?, %s, ?, ?, ?, ?)"
            .formatted(dialect.nextValue("sluice_commit_n")),
        commit.id(),
        part,
        commit.process(),
        commit.database(),
        commit.zone(),
        content);
  }

  private static int delete(SqlRunner sql, Commit commit) {
    return sql.update("delete from sluice_commit where id = ?", commit.id());
  }

  private String home(SqlRunner sql) {
    String known = home;
    if (known == null) {
      known = sql.find("select id from sluice_home", row -> row.getString(1)).orElseThrow();
      home = known;
    }
    return known;
  }
}
