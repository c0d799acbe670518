package io.sluice.internal.run.host;

import io.sluice.internal.store.JoinedTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Takes the host's transaction synchronizations from the thread, and calls them. */
final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

  private Listeners() {}

  /** Those that only give a connection or an entity manager back are not, nor are Sluice's. */
  static boolean isHosts(TransactionSynchronization listener) {
    return !isOfDataAccess(listener)
        && !listener
            .getClass()
            .getPackageName()
            .startsWith(JoinedTransaction.class.getPackageName());
  }

  static boolean isOfDataAccess(TransactionSynchronization listener) {
    String name = listener.getClass().getPackageName();
    return name.startsWith("org.springframework.jdbc.")
        || name.startsWith("org.springframework.orm.");
  }

  /** Removes some from the thread's transaction, and returns them in their order. */
  static List<TransactionSynchronization> take(Predicate<TransactionSynchronization> chosen) {
    List<TransactionSynchronization> all = TransactionSynchronizationManager.getSynchronizations();
    List<TransactionSynchronization> taken = new ArrayList<>();
    List<TransactionSynchronization> left = new ArrayList<>();
    all.forEach(it -> (chosen.test(it) ? taken : left).add(it));
    if (!taken.isEmpty()) {
      // Spring cannot unregister one.
      TransactionSynchronizationManager.clearSynchronization();
      TransactionSynchronizationManager.initSynchronization();
      left.forEach(TransactionSynchronizationManager::registerSynchronization);
    }
    return taken;
  }

  /** The outcome stands whatever one of them throws, and the others are still called. */
  static void call(
      List<TransactionSynchronization> listeners, Consumer<TransactionSynchronization> callback) {
    for (TransactionSynchronization listener : listeners) {
      try {
        callback.accept(listener);
      } catch (RuntimeException e) {
        LOG.error("A listener has failed at the end of its transaction", e);
      }
    }
  }
}
