package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.JmsSource;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.model.StepEffects;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.transacted.HostSavepoint;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.commit.Synchronizations;
import io.sluice.store.StoreException;
import org.apache.camel.Exchange;
import org.apache.camel.component.sql.SqlConstants;
import org.jspecify.annotations.Nullable;

/**
 * The transaction in which a JMS consumer has received a message, if it has one. It commits after
 * Sluice's own. If it is rolled back then, the stored message comes again, and what the route had
 * sent in that transaction is gone. Such a message runs again without its writes.
 */
final class JmsTransaction {
  static final String UNDOING =
      "the message was rolled back to undo what a held record had sent; the broker sends it again";
  static final String REPEATING =
      "this message has been stored before; what its consumer had rolled back was done again";

  private final @Nullable JmsSource jms;
  private final MessageProgress progress;
  private final Database database;
  private boolean spansOtherDataSource;
  private boolean storedBefore;
  private volatile boolean sent;
  private volatile boolean sentByHeld;

  /** The source is null if the message has come in no such transaction. */
  JmsTransaction(@Nullable JmsSource jms, MessageProgress progress, Database database) {
    this.jms = jms;
    this.progress = progress;
    this.database = database;
  }

  boolean isActive() {
    return jms != null;
  }

  /**
   * To be called if it is active, once the progress has been read.
   *
   * @param hasReceipt whether the other data source commits exactly once with Sluice's
   */
  void begin(Transaction jdbc, boolean hasReceipt) {
    spansOtherDataSource =
        progress.isStored()
            && !hasReceipt
            && HostSavepoint.isInOtherTransaction(database.dataSource());
    storedBefore = progress.isWritten();
    if (storedBefore) {
      jdbc.refuseWrites(
          "this message has been stored, but its consumer has rolled back what it had sent. "
              + "It cannot run again, since a step other than a plain sql: would write twice");
    }
  }

  /**
   * Notes what a step is about to send. Returns false for a write that has been committed before.
   */
  boolean allows(RouteStep step, @Nullable RecordAttempt attempt, Exchange exchange) {
    if (jms == null) {
      return true;
    }
    boolean sends = step.whyNotUndoable() != null && jms.sharesTransactionWith(step.uri());
    if (sends || StepEffects.UNKNOWN.equals(step.whyNotUndoable())) {
      sent = true;
    }
    if (sends && attempt != null) {
      attempt.noteSentInTransaction();
    }
    return !(storedBefore
        && step.onlyWrites()
        && (step.whyNotUndoable() == null || progress.isWrittenEverywhere())
        && exchange.getMessage().getHeader(SqlConstants.SQL_RETRIEVE_GENERATED_KEYS) == null);
  }

  void noteHeld(RecordAttempt attempt, long number) {
    if (isActive()) {
      progress.noteHeld(number);
      sentByHeld |= attempt.hasSentInTransaction();
    }
  }

  /**
   * Whether a held record has sent something that only a rollback takes back. That needs a message
   * with an id, so that its held records are left out when it comes again.
   */
  boolean isToBeRolledBack() {
    return sentByHeld && progress.isStored();
  }

  /**
   * Marks the message as complete, or as written if a rollback could still lose a part of its work.
   */
  void finish() {
    if (!storedBefore && (sent || spansOtherDataSource)) {
      progress.written(!spansOtherDataSource);
    } else if (!storedBefore) {
      progress.complete();
    }
    if (spansOtherDataSource) {
      Synchronizations.whenOver(this::confirm, () -> {});
    }
  }

  private void confirm() {
    try (Session session = database.session()) {
      progress.confirm(session, !sent);
    } catch (StoreException unreachable) {
      // The mark is needed only if the message comes again, and throwing would make it come again.
    }
  }
}
