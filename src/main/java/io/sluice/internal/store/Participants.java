package io.sluice.internal.store;

import io.sluice.internal.store.commit.HostDatabase;
import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.commit.PendingCommits;
import io.sluice.internal.store.commit.StatementRecorder;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The further databases in the transaction of one session, and how they commit with it. */
final class Participants {
  private final NamedDatabases databases;
  private final PendingCommits pending;
  private final TargetSession whole;
  private final SqlRunner own;
  private final Map<String, Participant> byName = new ConcurrentSkipListMap<>();
  private @Nullable Coordination coordination;

  /** Whether a commit has been broken off where the target may have done its part. */
  private boolean inDoubt;

  /** Whether the open transaction completes that commit. */
  private boolean completes;

  private @Nullable HostTransaction next;

  private record Coordination(List<String> processes, StatementRecorder recorder) {}

  /** A savepoint in each database that had a part in the transaction when it was set. */
  private record Shared(Savepoint own, Map<Participant, Savepoint> others) implements Savepoint {
    @Override
    public int getSavepointId() throws SQLException {
      return own.getSavepointId();
    }

    @Override
    public String getSavepointName() throws SQLException {
      return own.getSavepointName();
    }
  }

  /**
   * For a session.
   *
   * @param own its connection to Sluice's database, on which nothing is recorded
   */
  Participants(
      NamedDatabases databases, PendingCommits pending, TargetSession whole, SqlRunner own) {
    this.databases = databases;
    this.pending = pending;
    this.whole = whole;
    this.own = own;
  }

  Participant named(String database) {
    return byName.computeIfAbsent(database, it -> new Participant(databases.target(it), whole));
  }

  /** Begins to record, and returns the connection on which to go on. */
  Connection coordinate(String process, Connection connection) {
    StatementRecorder recorder =
        coordination == null ? new StatementRecorder(connection) : coordination.recorder();
    coordination = new Coordination(new ArrayList<>(List.of(process)), recorder);
    return recorder.connection();
  }

  /** Those under whose names its commits are stored. A sender's transaction adds to them. */
  List<String> processes() {
    return Objects.requireNonNull(coordination).processes();
  }

  /** Unless it is to ask {@code always}, it does not where this node has only one database. */
  boolean completeCommits(String process, boolean always) {
    boolean found = (always || databases.areAny()) && pending.complete(own, process);
    completes = true;
    return found;
  }

  /** Null unless the session is coordinated. */
  @Nullable StatementRecorder recorder() {
    return coordination == null ? null : coordination.recorder();
  }

  void noteOwnWrite(String query) {
    if (coordination != null) {
      coordination.recorder().noteWrite(query);
    }
  }

  boolean hasWritten() {
    return byName.values().stream().anyMatch(Participant::hasWritten);
  }

  private List<Participant> inUse() {
    return byName.isEmpty()
        ? List.of()
        : byName.values().stream().filter(Participant::isUsed).toList();
  }

  Savepoint savepoint(Savepoint ownPart) {
    List<Participant> inUse = inUse();
    if (inUse.isEmpty()) {
      return ownPart;
    }
    Map<Participant, Savepoint> others = new HashMap<>();
    inUse.forEach(it -> others.put(it, it.alone().savepoint()));
    return new Shared(ownPart, others);
  }

  /** Releases the others' parts of a savepoint, and returns that of Sluice's database. */
  Savepoint release(Savepoint savepoint) {
    if (savepoint instanceof Shared shared) {
      shared.others().forEach((other, part) -> other.alone().release(part));
      return shared.own();
    }
    return savepoint;
  }

  /** Takes the others back to a savepoint, and returns the part of Sluice's database. */
  Savepoint rollback(Savepoint savepoint) {
    Shared shared = savepoint instanceof Shared it ? it : new Shared(savepoint, Map.of());
    for (Participant other : inUse()) {
      Savepoint part = shared.others().get(other);
      if (part == null) {
        other.rollBackAlone();
      } else {
        other.alone().rollback(part);
      }
    }
    return shared.own();
  }

  void rollback() {
    inUse().forEach(Participant::rollBackAlone);
    completes = false;
    next = null;
    forgetStatements();
  }

  /** Commits the others, and last Sluice's own database. */
  void commit(Runnable commitOwn) {
    commit(commitOwn, Runnable::run);
  }

  /** The same, where Sluice's own commit comes later. What has to follow it is handed over. */
  void commit(Runnable commitOwn, Consumer<Runnable> afterOwn) {
    HostTransaction host = next;
    next = null;
    if (inDoubt && !completes) {
      throw StoreExceptions.of(
          new SQLTransientConnectionException(
              "an earlier commit has yet to be completed", "08007"));
    }
    if (host != null) {
      host.commit(it -> prepareFor(host.database(), it), it -> commitAfter(host.database(), it));
      return;
    }
    List<Participant> inUse = inUse();
    List<Participant> writers = inUse.stream().filter(Participant::hasWritten).toList();
    if (coordination == null || writers.isEmpty()) {
      inUse.forEach(Participant::commitAlone);
      commitOwn.run();
    } else {
      requireOneWriter();
      inUse.stream().filter(it -> !it.hasWritten()).forEach(Participant::commitAlone);
      commitWithReceipt(coordination, writers.get(0), commitOwn);
      String target = writers.get(0).name();
      afterOwn.accept(() -> pending.committed(target));
    }
    inDoubt = false;
    completes = false;
    forgetStatements();
  }

  private void commitWithReceipt(Coordination by, Participant target, Runnable commitOwn) {
    inDoubt = true;
    completes = false;
    pending.prepare(by.processes(), own, by.recorder(), target.name(), target.alone());
    target.commitAlone();
    commitOwn.run();
  }

  /** Throws if the open transaction has written to several further databases. */
  void requireOneWriter() {
    List<Participant> writers = byName.values().stream().filter(Participant::hasWritten).toList();
    if (writers.size() > 1) {
      throw twoWriters(writers.get(0).name(), writers.get(1).name());
    }
  }

  private static RuntimeException twoWriters(String one, String other) {
    return StoreExceptions.badSetup(
        "one transaction cannot write to both %s and %s exactly once. Give the writes to each a message and a transaction of their own"
            .formatted(one, other));
  }

  void commitNextWith(HostTransaction host) {
    next = host;
  }

  /** Makes it safe for the host to commit its transaction, which {@link #commitAfter} follows. */
  void prepareFor(HostDatabase host, SqlRunner transaction) {
    Coordination by = Objects.requireNonNull(coordination);
    for (Participant other : inUse()) {
      if (other.hasWritten()) {
        throw twoWriters(other.name(), "the database of " + host.name());
      }
      other.commitAlone();
    }
    inDoubt = true;
    completes = false;
    pending.prepare(by.processes(), own, by.recorder(), host.name(), transaction);
    forgetStatements();
  }

  void commitAfter(HostDatabase host, SqlRunner transaction) {
    host.receipts().flushCommits(transaction);
    own.commit();
    inDoubt = false;
    completes = false;
    pending.committedInHost(host.name());
  }

  private void forgetStatements() {
    if (coordination != null) {
      coordination.recorder().reset();
    }
  }

  void abort() throws SQLException {
    for (Participant other : byName.values()) {
      other.abort();
    }
  }

  void close() {
    byName.values().forEach(Participant::release);
    if (coordination != null) {
      coordination.recorder().close();
    }
  }
}
