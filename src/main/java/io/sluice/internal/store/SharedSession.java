package io.sluice.internal.store;

import java.sql.Savepoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * The session that all messages in one transaction of the host share, so that each sees what the
 * others have written. It follows the host's savepoints.
 */
abstract class SharedSession implements TransactionSynchronization {
  private final Database database;
  private final Session session;
  private final Savepoint start;

  /** The session's savepoint for each that the host has set since. */
  private final Map<Object, Savepoint> savepoints = new HashMap<>();

  /** A savepoint that is set while a message runs is a step's, and covers both databases. */
  private int messagesRunning;

  SharedSession(Database database, Session session) {
    this.database = database;
    this.session = session;
    start = session.savepoint();
  }

  Database database() {
    return database;
  }

  Session session() {
    return session;
  }

  /** Lets a further process write in it, whose state then depends on its commit too. */
  void admit(String process) {
    List<String> processes = session.others().processes();
    if (!processes.contains(process)) {
      completeApart(database, process);
      processes.add(process);
    }
  }

  /** What is completed has to stay, whatever becomes of the host's transaction. */
  static void completeApart(Database database, String process) {
    try (Session apart = database.session()) {
      if (apart.completeCommits(process)) {
        apart.commitDurably();
      }
    }
  }

  void messageBegins() {
    messagesRunning++;
  }

  void messageEnds() {
    messagesRunning--;
  }

  @Override
  public void savepoint(Object hosts) {
    if (messagesRunning == 0) {
      savepoints.put(hosts, session.savepoint());
    }
  }

  @Override
  public void savepointRollback(Object hosts) {
    if (messagesRunning == 0) {
      session.rollback(savepoints.getOrDefault(hosts, start));
    }
  }
}
