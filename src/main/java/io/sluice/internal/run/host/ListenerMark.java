package io.sluice.internal.run.host;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.ResourceHolderSynchronization;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/** A savepoint among the listeners of the thread's transaction. */
final class ListenerMark {
  private final Set<TransactionSynchronization> earlier =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final int keptEarlier;

  ListenerMark() {
    earlier.addAll(TransactionSynchronizationManager.getSynchronizations());
    Kept kept = Kept.ofThread();
    keptEarlier = kept == null ? 0 : kept.all.size();
  }

  /** Has those that have come since do now what they would do before the commit. */
  void callBeforeCommit() {
    end(true);
    Kept kept = Kept.ofThread();
    for (int i = keptEarlier; kept != null && i < kept.all.size(); i++) {
      TransactionSynchronization listener = kept.all.get(i);
      if (!kept.called.contains(listener)) {
        listener.beforeCommit(false);
        kept.called.add(listener);
        Listeners.call(List.of(listener), TransactionSynchronization::beforeCompletion);
        // It may have registered others.
        end(true);
      }
    }
  }

  /** Those that have come since stay, or are told of a rollback now. */
  void end(boolean keep) {
    if (!TransactionSynchronizationManager.isSynchronizationActive()) {
      return;
    }
    List<TransactionSynchronization> added = Listeners.take(this::isAdded);
    Kept kept = Kept.ofThread();
    if (!keep) {
      if (kept != null) {
        List<TransactionSynchronization> within = kept.all.subList(keptEarlier, kept.all.size());
        added.addAll(0, within);
        within.clear();
      }
      Listeners.call(
          kept == null ? added : kept.uncalled(added),
          TransactionSynchronization::beforeCompletion);
      Listeners.call(
          added, it -> it.afterCompletion(TransactionSynchronization.STATUS_ROLLED_BACK));
    } else if (!added.isEmpty()) {
      if (kept == null) {
        kept = new Kept();
        TransactionSynchronizationManager.registerSynchronization(kept);
      }
      kept.all.addAll(added);
    }
  }

  /** A broker's session belongs to the whole transaction, whichever record has opened it. */
  private boolean isAdded(TransactionSynchronization listener) {
    return !earlier.contains(listener)
        && !(listener instanceof Kept || listener instanceof ResourceHolderSynchronization)
        && Listeners.isHosts(listener);
  }

  /**
   * The listeners of the records that have passed, as one. Spring copies and sorts its list for
   * each look, which would take quadratic time in a large split.
   */
  private static final class Kept implements TransactionSynchronization {
    final List<TransactionSynchronization> all = new ArrayList<>();

    /** Those that have had their calls before the commit. */
    final Set<TransactionSynchronization> called =
        Collections.newSetFromMap(new IdentityHashMap<>());

    List<TransactionSynchronization> uncalled(List<TransactionSynchronization> listeners) {
      return listeners.stream().filter(it -> !called.contains(it)).toList();
    }

    static @Nullable Kept ofThread() {
      for (TransactionSynchronization it :
          TransactionSynchronizationManager.getSynchronizations()) {
        if (it instanceof Kept kept) {
          return kept;
        }
      }
      return null;
    }

    /** A callback may send a message, whose records add to the list. */
    private List<TransactionSynchronization> copy() {
      return List.copyOf(all);
    }

    @Override
    public void suspend() {
      all.forEach(TransactionSynchronization::suspend);
    }

    @Override
    public void resume() {
      all.forEach(TransactionSynchronization::resume);
    }

    @Override
    public void flush() {
      copy().forEach(TransactionSynchronization::flush);
    }

    @Override
    public void savepoint(Object savepoint) {
      copy().forEach(it -> it.savepoint(savepoint));
    }

    @Override
    public void savepointRollback(Object savepoint) {
      copy().forEach(it -> it.savepointRollback(savepoint));
    }

    @Override
    public void beforeCommit(boolean readOnly) {
      uncalled(all).forEach(it -> it.beforeCommit(readOnly));
    }

    @Override
    public void beforeCompletion() {
      Listeners.call(uncalled(all), TransactionSynchronization::beforeCompletion);
    }

    @Override
    public void afterCommit() {
      TransactionSynchronizationUtils.invokeAfterCommit(copy());
    }

    @Override
    public void afterCompletion(int status) {
      TransactionSynchronizationUtils.invokeAfterCompletion(copy(), status);
    }
  }
}
