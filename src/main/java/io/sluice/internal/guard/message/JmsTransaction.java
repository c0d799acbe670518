package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.JmsSource;
import io.sluice.internal.guard.execution.HostSavepoint;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.RouteTransaction;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.model.StepEffects;
import io.sluice.internal.store.JoinedTransaction;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import org.apache.camel.Exchange;
import org.apache.camel.component.sql.SqlConstants;

/**
 * The transaction in which a JMS consumer has received a message. It commits after Sluice's own, so
 * a message that is stored may come again, and what it had sent in that transaction is then gone.
 * Such a message runs again without its writes.
 */
final class JmsTransaction {
  static final String UNDOING =
      "the message was rolled back to undo what a held record had sent; the broker sends it again";
  static final String REPEATING =
      "this message has been stored before; what its consumer had rolled back was done again";

  private final RouteTransaction passage;
  private final MessageProgress progress;
  private final boolean identified;
  private boolean onOtherSource;
  private boolean repeats;
  private volatile boolean sent;
  private volatile boolean sentByHeld;

  JmsTransaction(RouteTransaction passage, MessageProgress progress, boolean identified) {
    this.passage = passage;
    this.progress = progress;
    this.identified = identified;
  }

  /** To be called only if there is such a transaction, once the progress has been read. */
  void begin() {
    onOtherSource = identified && HostSavepoint.isInOtherTransaction(passage.dataSource());
    repeats = progress.isWritten();
    if (repeats) {
      passage
          .transaction()
          .refuseWrites(
              "this message has been stored, but its consumer has rolled back what it had sent. "
                  + "It cannot run again, since a step other than a plain sql: would write twice");
    }
  }

  /** Notes what a step sends. False for a write that has been committed before. */
  boolean admits(RouteStep step, StepScope course, Exchange exchange) {
    JmsSource jms = passage.route().jms();
    RecordAttempt attempt = course.attempt();
    boolean sends = jms != null && step.irreversible() != null && jms.takesIn(step.uri());
    if (sends || StepEffects.UNKNOWN.equals(step.irreversible())) {
      sent = true;
    }
    if (sends && attempt != null) {
      attempt.sendInTransaction();
    }
    return !(repeats
        && step.onlyWrites()
        && (step.irreversible() == null || progress.isWrittenEverywhere())
        && exchange.getMessage().getHeader(SqlConstants.SQL_RETRIEVE_GENERATED_KEYS) == null);
  }

  void noteHeld(RecordAttempt attempt, long number) {
    if (passage.route().consumesInTransaction()) {
      progress.noteHeld(number);
      sentByHeld |= attempt.hasSentInTransaction();
    }
  }

  /** Only a message that is known again can leave its held records out next time. */
  boolean isToBeRolledBack() {
    return sentByHeld && identified;
  }

  /** Writes what is left to do if the message comes again. */
  void finish() {
    if (!repeats && (sent || onOtherSource)) {
      progress.written(!onOtherSource);
    } else if (!repeats) {
      progress.complete();
    }
    if (onOtherSource) {
      JoinedTransaction.whenOver(this::confirm, () -> {});
    }
  }

  private void confirm() {
    try (Session session = passage.route().installation().processes().database().session()) {
      progress.confirm(session, !sent);
    } catch (StoreException away) {
      // It matters only if the acknowledgement is lost too, which throwing would bring about.
    }
  }
}
