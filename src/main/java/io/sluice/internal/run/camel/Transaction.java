package io.sluice.internal.run.camel;

import io.sluice.internal.run.host.CommitListeners;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Participant;
import io.sluice.internal.store.Savepoints;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSavepoints;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.store.StoreException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one transaction in which the steps of a message write, many records to a commit. It has a
 * branch in Sluice's database, and one in each further database that a step has used.
 *
 * <p>A {@link NestedTransaction} gets its savepoint with its first statement. Savepoints form a
 * stack, so a thread whose layer is not on top of it waits: parallel records take turns from their
 * first statement to their end. Whoever needs the session itself synchronizes on this object.
 */
public final class Transaction implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final Pattern WRITES =
      Pattern.compile("(?i)\\b(insert|update|delete|merge|drop|truncate|call|do|copy)\\b");
  private static final Pattern DEFINES =
      Pattern.compile(
          "(?i)\\s*(create|alter|drop|truncate|rename|comment|grant|revoke|analyze)\\s");

  private final Session session;
  private final Savepoints savepoints;
  private final boolean resumable;
  private final Runnable committer;
  private final StepDatabases databases;
  private final NestedTransaction root = new NestedTransaction();
  private final CommitListeners listeners = new CommitListeners();
  private final TransactionBranch own;
  private final List<TransactionBranch> branches = new ArrayList<>(1);
  private final Map<String, TransactionBranch> further = new HashMap<>();
  private NestedTransaction top = root;

  private volatile TransactionBranch lastFailed;

  private boolean changed;
  private boolean changedBeforeDepthOne;
  private boolean whole;
  private boolean writtenOutside;
  private @Nullable String whyNoWrites;
  private volatile @Nullable RuntimeException lost;

  /** A call of the driver. */
  @FunctionalInterface
  interface Call {
    @Nullable Object make() throws SQLException;
  }

  /** What a call of the driver can do to the transaction. */
  enum Sort {
    /** It only asks, but on PostgreSQL its failure aborts the transaction all the same. */
    QUESTION,
    STATEMENT,
    /** It may fail after a part of its work. */
    BATCH
  }

  /**
   * Begins with an empty stack.
   *
   * @param session has to be coordinated if there are further databases
   * @param resumable whether a redelivery skips the records that have committed
   * @param committer commits together with the bookkeeping, before the database would by itself
   */
  public Transaction(
      Session session,
      StepDatabases databases,
      boolean resumable,
      Runnable committer,
      StatementParameters parameters) {
    this.databases = databases;
    this.resumable = resumable;
    this.session = session;
    this.committer = committer;
    savepoints = new Savepoints(session);
    own = new TransactionBranch(null, session, savepoints, parameters, root, session::noteWrite);
    branches.add(own);
    lastFailed = own;
  }

  public NestedTransaction root() {
    return root;
  }

  /** Its owner tells them when no further commit comes, and calls them. */
  public CommitListeners listeners() {
    return listeners;
  }

  public StepDatabases databases() {
    return databases;
  }

  /** The database that has last refused a call, whose catalog may say why. */
  public TargetSession lastFailed() {
    return lastFailed.session;
  }

  /** That of a further database, or for null of Sluice's. An outage loses the transaction. */
  TransactionBranch branchIn(@Nullable String database) throws SQLException {
    if (database == null) {
      return own;
    }
    synchronized (this) {
      try {
        return further.computeIfAbsent(database, this::open);
      } catch (StoreException e) {
        throw lostFor(e);
      }
    }
  }

  private TransactionBranch open(String database) {
    Participant target = session.participant(database);
    TransactionBranch branch =
        new TransactionBranch(
            database,
            target,
            new TargetSavepoints(target),
            own.parameters.in(database),
            root,
            any -> target.noteWrite());
    branch.connection();
    branches.add(branch);
    return branch;
  }

  private SQLException lostFor(RuntimeException reason) {
    lose(reason);
    return new SQLNonTransientConnectionException(reason.getMessage(), "08000", reason);
  }

  /** Says that the session has nothing uncommitted, and gets nothing before the first layer. */
  public synchronized void startEmpty() {
    // Going back to the start would undo the further databases too.
    if (!databases.areSeveral()) {
      savepoints.startEmpty();
    }
  }

  /**
   * Whether a query of Sluice's gives a row, for a record that is the whole message. Before the
   * first statement, it shares a round trip with that record's savepoint.
   */
  public synchronized boolean finds(String query, Object... values) {
    if (!savepoints.isEmpty() || changed) {
      return session.exists(query, values);
    }
    boolean found = savepoints.setFirstAndFind(query, values);
    own.noteSetAhead();
    return found;
  }

  /** Makes a call as a connection that commits each statement would: all of it, or nothing. */
  synchronized @Nullable Object execute(
      TransactionBranch branch, NestedTransaction layer, Sort sort, String sql, Call call)
      throws SQLException {
    Dialect dialect = branch.session.dialect();
    boolean defines =
        sort != Sort.QUESTION && dialect.definitionCommits() && DEFINES.matcher(sql).lookingAt();
    boolean shielded = !defines && (sort == Sort.BATCH || dialect.failureAborts());
    try {
      awaitTurn(layer);
      if (whyNoWrites != null && sort != Sort.QUESTION && WRITES.matcher(sql).find()) {
        throw RunException.failed(whyNoWrites);
      }
      if (defines) {
        committer.run();
      } else {
        enter(branch, layer, shielded);
      }
    } catch (StoreException | RunException e) {
      throw lostFor(e);
    }
    try {
      Object result = call.make();
      if (sort != Sort.QUESTION) {
        branch.noteStatement();
        noteStatement(layer, sql);
      }
      return result;
    } catch (SQLException e) {
      if (shielded && lost == null) {
        undoStatement(branch);
      }
      throw e;
    }
  }

  private void noteStatement(NestedTransaction layer, String sql) {
    changed = true;
    if (!layer.ofRecord) {
      writtenOutside |= WRITES.matcher(sql).find();
      // Even a query may write, or give other parts next time, of which the wrong ones are skipped.
      whole |= writtenOutside || (resumable && !DEFINES.matcher(sql).lookingAt());
    }
  }

  private void awaitTurn(NestedTransaction layer) throws SQLException {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    try {
      while (layer.isOpen() && !layer.isWithin(top) && lost == null) {
        if (System.nanoTime() - deadline > 0) {
          throw new java.sql.SQLTimeoutException(
              "another part of the message keeps the connection");
        }
        wait(LONGEST_WAIT.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLTransientException("interrupted while waiting for the connection", e);
    }
    requireSound();
    if (!layer.isOpen()) {
      throw new SQLException("the record that this statement belongs to has ended");
    }
  }

  private void enter(TransactionBranch branch, NestedTransaction layer, boolean shielded) {
    if (top == root && layer != root) {
      changedBeforeDepthOne = changed;
    }
    top = layer;
    branch.enter(layer, shielded);
  }

  /** To be called before a step's statement reaches the driver. */
  void announce(TransactionBranch branch, String sql) {
    if (databases.areSeveral() || session.isCoordinated()) {
      synchronized (this) {
        branch.announce(sql);
      }
    }
  }

  /** Whether Sluice's database has constraints that it would check only at a commit. */
  synchronized boolean hasDeferredConstraints() {
    return lost == null && own.parameters.hasDeferredConstraints(session);
  }

  /** Has those checked later, or now and with each further statement. */
  void deferConstraints(NestedTransaction layer, boolean deferred) throws SQLException {
    execute(
        own,
        layer,
        Sort.STATEMENT,
        "",
        () -> {
          try {
            if (deferred) {
              session.dialect().deferConstraints(session);
            } else {
              session.dialect().checkConstraintsAtOnce(session);
            }
            return null;
          } catch (StoreException e) {
            notice(own, e.sqlCause());
            throw e.sqlCause();
          }
        });
  }

  /** Calls a method of the driver's connection. */
  @Nullable Object forward(TransactionBranch branch, Method method, Object[] arguments)
      throws SQLException {
    return forward(branch, branch.connection(), method, arguments);
  }

  /** Calls a method of any object of the driver. */
  @Nullable Object forward(
      TransactionBranch branch, Object target, Method method, Object @Nullable [] arguments)
      throws SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof SQLException failure) {
        notice(branch, failure);
        throw failure;
      }
      org.springframework.util.ReflectionUtils.handleInvocationTargetException(e);
      throw new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Learns of every failure of the driver, since a step may catch one that ends the transaction.
   */
  private void notice(TransactionBranch branch, SQLException failure) {
    lastFailed = branch;
    if (FailureClassifier.meaningOf(failure).isFaultOfStatement()) {
      branch.parameters.forget();
    }
    if (FailureClassifier.endsTransaction(failure)) {
      lose(StoreExceptions.of(failure));
    }
  }

  private void undoStatement(TransactionBranch branch) {
    try {
      branch.undoStatement();
    } catch (StoreException e) {
      lose(e);
    }
  }

  /** Ends a layer. Its writes become those of its parent. */
  public synchronized void keep(NestedTransaction layer) {
    layer.ended = true;
    leave(layer);
  }

  /** Takes back the writes of a layer, which stays open. */
  synchronized void undo(NestedTransaction layer) {
    layer.loseTrack();
    layer.undone++;
    listeners.undone();
    try {
      if (top.isWithin(layer) && lost == null) {
        branches.forEach(it -> it.undo(layer));
        changed &= layer.depth > 1 || changedBeforeDepthOne;
      }
    } catch (StoreException e) {
      lose(e);
    }
    leave(layer);
  }

  public synchronized void end(NestedTransaction layer, boolean kept) {
    if (!kept) {
      undo(layer);
    }
    keep(layer);
  }

  private void leave(NestedTransaction layer) {
    branches.forEach(it -> it.leave(layer));
    if (top.isWithin(layer)) {
      top = Objects.requireNonNullElse(layer.parent, root);
    }
    notifyAll();
  }

  /** Lets Sluice write in a layer, unless another part of the message has the connection. */
  public synchronized boolean tryEnter(NestedTransaction layer) {
    requireSound();
    if (!layer.isWithin(top)) {
      return false;
    }
    enter(own, layer, false);
    own.noteStatement();
    changed = true;
    return true;
  }

  /** To be called after each commit. */
  public synchronized void committed() {
    branches.forEach(TransactionBranch::committed);
    listeners.committed();
    top = root;
    notifyAll();
  }

  /** From now on the message commits as a whole, since it could not go on from the middle. */
  public synchronized void keepWhole() {
    whole = true;
  }

  /** The same, for what goes wrong only if a redelivery skips records. */
  public synchronized void forbidResuming() {
    whole |= resumable;
  }

  /** Whether a step outside the records has written, as one that empties their table does. */
  public synchronized boolean hasWrittenOutside() {
    return writtenOutside;
  }

  /** From now on a statement that writes loses the transaction, for that reason. */
  public synchronized void refuseWrites(String reason) {
    whyNoWrites = reason;
  }

  /** Whether it is sound, and every statement of the steps has been undone. */
  public synchronized boolean isUnchanged() {
    return !changed && lost == null;
  }

  public synchronized boolean isWhole() {
    return whole;
  }

  /** Throws why the transaction is gone, if it is. */
  public void requireSound() {
    RuntimeException reason = lost;
    if (reason != null) {
      throw reason;
    }
  }

  public synchronized void lose(RuntimeException reason) {
    lost = reason;
    notifyAll();
  }

  public boolean isLost() {
    return lost != null;
  }

  @Override
  public synchronized void close() {
    root.ended = true;
    savepoints.close();
    notifyAll();
  }
}
