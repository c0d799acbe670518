package io.sluice.internal.guard.execution;

import io.sluice.internal.run.camel.NestedTransaction;
import org.jspecify.annotations.Nullable;

/**
 * Where an exchange stands in a guarded route: in which transaction, in which record, and what
 * happens to a failure there. {@link StepScopes} keeps it with the exchange.
 *
 * @param layer the part of the transaction in which a step writes
 * @param attempt null before and after the records of a message
 * @param split the number of the outermost split within the message
 */
public record StepScope(
    RouteTransaction transaction,
    StepListener listener,
    NestedTransaction layer,
    @Nullable RecordAttempt attempt,
    FailurePolicy policy,
    long split) {

  /** The scope in which a run starts. */
  public static StepScope root(RouteTransaction transaction, StepListener listener) {
    return new StepScope(
        transaction, listener, transaction.jdbc().root(), null, FailurePolicy.OUTSIDE_RECORDS, 0);
  }

  /** A scope within this one, in the same split. */
  StepScope inner(
      NestedTransaction itsLayer, @Nullable RecordAttempt itsAttempt, FailurePolicy itsPolicy) {
    return new StepScope(transaction, listener, itsLayer, itsAttempt, itsPolicy, split);
  }

  boolean isOver() {
    return transaction.isOver() || (attempt != null && attempt.isOver());
  }

  /** The failures that steps have noted in this record, or outside the records. */
  public StepFailures failures() {
    return attempt == null ? transaction.outerFailures() : attempt.failures();
  }
}
