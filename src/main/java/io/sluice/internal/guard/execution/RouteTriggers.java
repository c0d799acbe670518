package io.sluice.internal.guard.execution;

import java.util.List;
import org.apache.camel.Exchange;

/** Lets {@code sluice:trigger} take part in the transaction of the guarded route that calls it. */
public final class RouteTriggers {
  private RouteTriggers() {}

  /**
   * Starts a process when the writes of the exchange commit, and not if they are undone.
   *
   * @return false, having done nothing, if the exchange is in no guarded route
   */
  public static boolean triggerWithCommit(Exchange exchange, String process, boolean full) {
    StepScope scope = StepScopes.of(exchange);
    if (scope == null) {
      return false;
    }
    RequestedRun run = new RequestedRun(process, full);
    RecordAttempt attempt = scope.attempt();
    if (attempt == null) {
      scope.transaction().request(List.of(run));
    } else {
      attempt.requestedRuns().add(run);
    }
    return true;
  }
}
