package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.HeldReply;
import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.model.StepEffects;
import io.sluice.internal.guard.weave.StepWrapper;
import io.sluice.internal.run.camel.AwaitedExchanges;
import io.sluice.internal.run.camel.Enlistment;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.RunException;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;

/** Where a message enters a guarded route, and where each of its records does. */
public record MessageRunner(GuardedRoute route) {
  private static final long PAUSE_MILLIS = 50;

  /** A message that comes from another route's run belongs to that run, or to its sender. */
  public StepWrapper.Around ofMessage(AsyncProcessor steps, boolean isRecord) {
    RecordTop top = isRecord ? route.tops().add(null, steps) : null;
    return exchange -> {
      if (StepScope.of(exchange) != null || isItsSenders(exchange)) {
        return false;
      }
      take(exchange, top != null ? asRecord(top, exchange) : start -> start.run(steps, exchange));
      return true;
    };
  }

  public StepWrapper.Around ofPart(RouteStep split, AsyncProcessor steps) {
    RecordTop top = route.tops().add(split, steps);
    return exchange -> {
      StepScope course = StepScope.of(exchange);
      if (course == null && isItsSenders(exchange)) {
        return false;
      } else if (course == null) {
        // The part has outlasted its message, as after the time-out of a parallel split.
        MessageRun.take(route, exchange, MessageOrigin.ANONYMOUS, asRecord(top, exchange));
      } else if (course.attempt() == null
          && course.passage().route().process() == route.process()) {
        ((MessageRun) course.passage()).record(top, course, exchange);
      } else {
        return false;
      }
      return true;
    };
  }

  /** A package or a call to SAP holds what fails, and a copy held here would be sent twice. */
  private static boolean isItsSenders(Exchange exchange) {
    return Enlistment.isActive()
        || (AwaitedExchanges.is(exchange) && StepScope.carriedBy(exchange) != StepScope.Mark.APART);
  }

  private static Consumer<StepScope> asRecord(RecordTop top, Exchange exchange) {
    return start -> ((MessageRun) start.passage()).record(top, start, exchange);
  }

  private void take(Exchange exchange, Consumer<StepScope> steps) {
    GenericFile<?> file = MessageOrigin.fileOf(route.route().getEndpoint(), exchange);
    if (file != null && MessageOrigin.mayBeLeft(route) && route.backOff().isBehindAnother(file)) {
      // It was listed in the same poll as the file that has failed.
      ExchangeFailures.abort(
          exchange, RunException.failed("it waits for an earlier file, which has met an outage"));
      return;
    }
    boolean outage = false;
    try {
      awaitResuming();
      outage = !MessageRun.take(route, exchange, MessageOrigin.of(route, exchange), steps);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      route.refuse(exchange, e);
    } catch (IOException | StoreException | RejectedExecutionException e) {
      outage = !(e instanceof IOException);
      route.refuse(exchange, e);
    } finally {
      route.backOff().note(file, exchange.isFailed(), outage && MessageOrigin.mayBeLeft(route));
      route.afterEachMessage().forEach(step -> step.accept(exchange));
    }
  }

  /** A consumer stands still during a pause. A caller that waits for an answer is turned away. */
  private void awaitResuming() throws InterruptedException {
    Installation installation = route.installation();
    Endpoint source = route.route().getEndpoint();
    while (installation.isPaused(route.name())) {
      if (installation.isStopping()
          || !installation.isSteady()
          || StepEffects.directIn(source.getEndpointUri()).isPresent()
          || HeldReply.isHttp(source)) {
        throw new RejectedExecutionException(route.name() + " is paused");
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }
}
