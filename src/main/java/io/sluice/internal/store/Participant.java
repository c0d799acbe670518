package io.sluice.internal.store;

import io.sluice.internal.store.commit.WriteDetector;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.support.BackgroundWork;
import io.sluice.store.StoreException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A further database's part in the transaction of a session. Its commits, rollbacks and savepoints
 * are those of the whole, as they would be if its tables were in Sluice's database.
 */
public final class Participant implements TargetSession {
  private final TargetDatabase database;
  private final TargetSession whole;
  private volatile @Nullable Open open;
  private boolean used;
  private boolean begun;
  private final BackgroundWork background = new BackgroundWork("sluice-writer");

  /** What background work has found true, since anything else has used the connection. */
  private final Set<String> facts = new HashSet<>();

  private record Open(TargetConnection session, WriteDetector writes) {}

  Participant(TargetDatabase database, TargetSession whole) {
    this.database = database;
    this.whole = whole;
  }

  String name() {
    return database.name();
  }

  @Override
  public Dialect dialect() {
    return database.dialect();
  }

  private Open use() {
    if (!background.isCaller()) {
      background.await();
      facts.clear();
    }
    Open known = open;
    if (known == null) {
      TargetConnection session = TargetConnection.open(database.dataSource(), dialect());
      known = new Open(session, new WriteDetector(session.connection()));
      open = known;
    }
    used = true;
    if (!begun) {
      begun = true;
      // A constraint that waited for the commit could not be traced to one record.
      dialect().checkConstraintsAtOnce(known.session());
    }
    return known;
  }

  @Override
  public <T> T call(Work<T> work) {
    Open now = use();

    return now.session().call(any -> work.apply(now.writes().connection()));
  }

  @Override
  public void read(Action action) {
    alone().run(action);
  }

  /** For a write that the text of no statement shows, such as that of a function in a query. */
  public void noteWrite() {
    use().writes().noteWrite();
  }

  /** Its connection, whose transaction can be handled apart from the rest. */
  TargetSession alone() {
    return use().session();
  }

  @Override
  public Optional<StoreException> attemptAlone(Runnable work) {
    return alone().attempt(work);
  }

  @Override
  public <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return background.submit(work);
  }

  @Override
  public boolean holdsWhileWriting(String fact, BooleanSupplier check) {
    use();
    return facts.contains(fact) || (check.getAsBoolean() && facts.add(fact));
  }

  /** Whether it has a part in the open transaction. */
  boolean isUsed() {
    return hasWritten() || used;
  }

  public boolean hasWritten() {
    background.await();
    Open known = open;
    return known != null && known.writes().hasWritten();
  }

  void commitAlone() {
    if (hasWritten()) {
      alone().commitDurably();
    } else {
      alone().commit();
    }
    ended();
  }

  /** Never fails: a connection that is lost is given up, and the next transaction gets another. */
  void rollBackAlone() {
    try {
      alone().rollback();
      ended();
    } catch (StoreException lost) {
      release();
    }
  }

  private void ended() {
    Open now = use();
    now.session().run(any -> now.writes().reset());
    used = false;
    begun = false;
  }

  void abort() throws SQLException {
    Open known = open;
    if (known != null) {
      known.session().connection().abort(Runnable::run);
    }
  }

  void release() {
    background.await();
    Open known = open;
    open = null;
    used = false;
    begun = false;
    if (known != null) {
      known.session().close();
    }
  }

  @Override
  public Savepoint savepoint() {
    background.await();
    used = true;
    return whole.savepoint();
  }

  @Override
  public void release(Savepoint savepoint) {
    whole.release(savepoint);
  }

  @Override
  public void rollback(Savepoint savepoint) {
    whole.rollback(savepoint);
  }

  @Override
  public void rollback() {
    whole.rollback();
  }

  @Override
  public void commit() {
    whole.commit();
  }

  @Override
  public void commitDurably() {
    whole.commitDurably();
  }

  @Override
  public void close() {
    whole.close();
  }
}
