package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.EndpointFailures;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.failure.FailureScope;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * An exception in a guarded route, and where it was thrown.
 *
 * @param step null if it came from no step
 * @param policy the policy within that step
 * @param exchange the exchange that has failed there, which may be a nested part
 */
public record StepFailure(
    Exception exception,
    @Nullable RouteStep step,
    FailurePolicy policy,
    @Nullable Exchange exchange) {
  /** The error code of a record that is held for a failure. */
  public static final String CODE = "STEP_FAILED";

  /** That of a record which has not run, since a cut-off version of it has. */
  public static final String CUT_CODE = "RECORD_CUT";

  /** What is taken to be at fault for an ambiguous failure, unless other records show more. */
  public enum Suspect {
    RECORD,
    ENDPOINT
  }

  /** A failure that came from no step. */
  public static StepFailure of(Exception exception) {
    return new StepFailure(exception, null, FailurePolicy.OUTSIDE_RECORDS, null);
  }

  /** The name of the step. */
  public @Nullable String place() {
    return step == null ? null : step.name();
  }

  private String reason() {
    return Failures.reasonBehind(exception);
  }

  /** The text for the message of a run. */
  public String describe() {
    return step == null ? reason() : "the step %s failed: %s".formatted(step.name(), reason());
  }

  /** The error to hold a record with, in which the record's credentials are masked. */
  public RecordError errorOf(ExchangeCopy record) {
    return new RecordError(CODE, place(), record.mask(reason()));
  }

  /** Null unless the failure may be one record's or a whole endpoint's, as HTTP 404 may. */
  public @Nullable Suspect suspect(FailureScope scope) {
    if (step == null || !step.hasReceiver() || exchange == null) {
      return null;
    } else if (AmbiguousAnswers.include(exception, scope)) {
      return Suspect.RECORD;
    }
    return scope == FailureScope.SETUP && EndpointFailures.mayDependOnRecord(exception, exchange)
        ? Suspect.ENDPOINT
        : null;
  }
}
