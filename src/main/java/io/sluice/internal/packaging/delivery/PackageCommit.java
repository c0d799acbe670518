package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.run.engine.RollingRun;
import io.sluice.internal.store.Session;
import org.jspecify.annotations.Nullable;

/**
 * How a transaction of the packaging job is committed.
 *
 * @param run the run that counts its messages
 * @param recorded what has been recorded earlier in the same transaction, if anything. It is then
 *     committed even if nothing was delivered
 * @param committer does the commit itself
 */
public record PackageCommit(RollingRun run, @Nullable MessageReceipt recorded, Runnable committer) {

  void commit(Session session, TransactionOutcome outcome) {
    if (recorded != null) {
      run.commit(session, outcome.counts().plus(recorded.counts()), committer);
    } else if (outcome.worked()) {
      run.commit(session, outcome.counts(), committer);
    } else {
      session.rollback();
    }
  }
}
