package io.sluice.internal.guard.execution;

import java.util.List;
import org.apache.camel.Exchange;

/** Lets an endpoint take part in the transaction of the guarded route that calls it. */
public final class RouteTriggers {
  private RouteTriggers() {}

  /**
   * Has a process started when the writes of the exchange commit, and not if they are undone.
   *
   * @return false, having done nothing, if the exchange is in no guarded route
   */
  public static boolean triggerWithCommit(Exchange exchange, String process, boolean full) {
    StepScope course = StepScope.of(exchange);
    if (course == null) {
      return false;
    }
    RouteTransaction.Start start = new RouteTransaction.Start(process, full);
    RecordAttempt attempt = course.attempt();
    if (attempt == null) {
      course.passage().start(List.of(start));
    } else {
      attempt.starts().add(start);
    }
    return true;
  }
}
