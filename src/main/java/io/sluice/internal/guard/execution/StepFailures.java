package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.RouteProcess;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.support.Causes;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.model.ThrowExceptionDefinition;
import org.jspecify.annotations.Nullable;

/** Which step raised which exception. The innermost step reports first. Thread-safe. */
public final class StepFailures {
  private final IdentityHashMap<Throwable, Failure> failures = new IdentityHashMap<>(2);

  /**
   * A step has failed.
   *
   * @param course the course within that step
   * @param exchange the one that has failed there, which may be a nested part
   */
  public record Failure(
      Exception exception,
      @Nullable RouteStep step,
      StepScope course,
      @Nullable Exchange exchange) {
    public @Nullable String place() {
      return step == null ? null : step.name();
    }

    String reason() {
      return Failures.reasonBehind(exception);
    }

    /** For the message of a run. */
    public String sentence() {
      return step == null ? reason() : "the step %s failed: %s".formatted(step.name(), reason());
    }

    public RecordError error(ExchangeCopy record) {
      return new RecordError(RouteProcess.STEP_FAILED, place(), record.mask(reason()));
    }
  }

  public synchronized void note(
      Exception exception, RouteStep step, StepScope course, Exchange exchange) {
    // A route may throw one and the same exception in several places.
    if (find(exception).isEmpty() || step.node() instanceof ThrowExceptionDefinition) {
      failures.put(exception, new Failure(exception, step, course, exchange));
    }
  }

  /** With no step, if none has reported it. */
  public synchronized Failure of(Exception exception, StepScope otherwise) {
    return find(exception).orElseGet(() -> new Failure(exception, null, otherwise, null));
  }

  private Optional<Failure> find(Exception exception) {
    return Causes.chainOf(exception).stream()
        .map(failures::get)
        .filter(Objects::nonNull)
        .findFirst();
  }
}
