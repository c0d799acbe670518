package io.sluice.internal.run.host;

import static org.springframework.transaction.support.TransactionSynchronization.STATUS_COMMITTED;
import static org.springframework.transaction.support.TransactionSynchronization.STATUS_ROLLED_BACK;
import static org.springframework.transaction.support.TransactionSynchronization.STATUS_UNKNOWN;

import io.sluice.internal.store.commit.Synchronizations;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The listeners of the transactions that steps have committed. Such a commit only ends a part of
 * Sluice's transaction, so they wait here for its real end. Thread-safe.
 */
public final class CommitListeners {
  private final List<Waiting> waiting = new ArrayList<>(0);
  private final Deque<Due> due = new ArrayDeque<>(0);
  private boolean committing;

  /** How the part of the transaction stands in which some listeners were registered. */
  public enum Fate {
    RUNNING,
    KEPT,
    UNDONE
  }

  private record Waiting(List<TransactionSynchronization> listeners, Supplier<Fate> fate) {}

  private record Due(List<TransactionSynchronization> listeners, int status) {}

  /** Takes them from the thread's transaction, which is committing, and adds some of Sluice's. */
  public void takeFromThread(List<TransactionSynchronization> first, Supplier<Fate> fate) {
    List<TransactionSynchronization> listeners = new ArrayList<>(first);
    if (TransactionSynchronizationManager.isSynchronizationActive()) {
      listeners.addAll(Listeners.take(Listeners::isHosts));
    }
    if (!listeners.isEmpty()) {
      synchronized (this) {
        waiting.add(new Waiting(listeners, fate));
      }
    }
  }

  public synchronized boolean areWaiting() {
    return !waiting.isEmpty();
  }

  public synchronized boolean areDue() {
    return !due.isEmpty();
  }

  /** To be called when a part of the transaction has been undone. */
  public void undone() {
    settle(Fate.UNDONE, STATUS_ROLLED_BACK);
  }

  /** To be called before a real commit. If that fails, it may have gone through all the same. */
  public synchronized void committing() {
    committing = true;
  }

  public synchronized void committed() {
    committing = false;
    settle(Fate.KEPT, STATUS_COMMITTED);
  }

  /** Says that no further commit comes. */
  public synchronized void end() {
    settle(Fate.KEPT, committing ? STATUS_UNKNOWN : STATUS_ROLLED_BACK);
    settle(Fate.RUNNING, STATUS_ROLLED_BACK);
  }

  /** Has the transaction of this thread, of which Sluice's has become a part, tell them its end. */
  public synchronized void leaveToSender() {
    List<TransactionSynchronization> kept = new ArrayList<>();
    for (Iterator<Due> all = due.iterator(); all.hasNext(); ) {
      Due next = all.next();
      if (next.status() == STATUS_COMMITTED) {
        kept.addAll(next.listeners());
        all.remove();
      }
    }
    if (!kept.isEmpty()) {
      Synchronizations.whenOver(
          () -> call(new Due(kept, STATUS_COMMITTED)),
          () -> call(new Due(kept, STATUS_ROLLED_BACK)));
    }
  }

  private synchronized void settle(Fate fate, int status) {
    if (!waiting.isEmpty()) {
      waiting.removeIf(it -> it.fate().get() == fate && due.add(new Due(it.listeners(), status)));
    }
  }

  /** Calls those whose outcome is known. The thread must have no connection of Sluice's bound. */
  public void callDue() {
    for (Due next = nextDue(); next != null; next = nextDue()) {
      call(next);
    }
  }

  private static void call(Due due) {
    if (due.status() == STATUS_COMMITTED) {
      Listeners.call(due.listeners(), TransactionSynchronization::afterCommit);
    }
    Listeners.call(due.listeners(), it -> it.afterCompletion(due.status()));
  }

  private synchronized @Nullable Due nextDue() {
    return due.poll();
  }
}
