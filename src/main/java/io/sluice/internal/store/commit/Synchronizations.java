package io.sluice.internal.store.commit;

import java.util.List;
import java.util.Set;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs actions around the commit of the host's transaction on this thread. */
public final class Synchronizations {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private Synchronizations() {}

  /** Others wait for a pending commit, so whatever may wait for their locks has to come first. */
  public static void lastBeforeCommit(Runnable action) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            action.run();
          }
        });
  }

  /**
   * Runs one of the two actions at the end of the transaction, before the host's listeners, and
   * before a broker's message is acknowledged.
   */
  public static void whenOver(Runnable committed, Runnable rolledBack) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          private boolean told;

          @Override
          public int getOrder() {
            return HIGHEST_PRECEDENCE;
          }

          @Override
          public void afterCommit() {
            told = true;
            committed.run();
          }

          @Override
          public void afterCompletion(int status) {
            if (status != STATUS_COMMITTED) {
              rolledBack.run();
            } else if (!told) {
              // It was registered by a listener after the commit, or one before it has failed.
              committed.run();
            }
          }
        });
  }

  /** Whether a listener that is registered now would not be called before the commit. */
  public static boolean isCommitting() {
    return isCalledByListener(Set.of("beforeCommit", "beforeCompletion", "afterCommit"));
  }

  /** Whether it has committed, and is only still on the thread for its listeners. */
  public static boolean hasCommitted() {
    return isCalledByListener(Set.of("afterCommit"));
  }

  /** Spring tells the phase in no other way. Listeners of a suspended transaction do not count. */
  private static boolean isCalledByListener(Set<String> callbacks) {
    List<TransactionSynchronization> all = TransactionSynchronizationManager.getSynchronizations();
    return !all.isEmpty()
        && STACK.walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        all.stream().anyMatch(frame.getDeclaringClass()::isInstance)
                            && callbacks.contains(frame.getMethodName())));
  }
}
