package io.sluice.internal.guard;

import io.sluice.internal.run.Awaited;
import io.sluice.internal.run.Enlistment;
import io.sluice.internal.run.Installation;
import io.sluice.internal.run.RunException;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;

/** Where a message enters a guarded route, and where each of its records does. */
record Entrances(GuardedRoute route) {
  private static final long PAUSE_MILLIS = 50;

  /** A message that comes from another route's run belongs to that run, or to its sender. */
  Wrapper.Around ofMessage(AsyncProcessor steps, boolean isRecord) {
    Top top = isRecord ? route.tops().add(null, steps) : null;
    return exchange -> {
      if (Course.of(exchange) != null || isItsSenders(exchange)) {
        return false;
      }
      take(exchange, top != null ? asRecord(top, exchange) : start -> start.run(steps, exchange));
      return true;
    };
  }

  Wrapper.Around ofPart(Step split, AsyncProcessor steps) {
    Top top = route.tops().add(split, steps);
    return exchange -> {
      Course course = Course.of(exchange);
      if (course == null && isItsSenders(exchange)) {
        return false;
      } else if (course == null) {
        // The part has outlasted its message, as after the time-out of a parallel split.
        MessageRun.take(route, exchange, Arrival.ANONYMOUS, asRecord(top, exchange));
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
        || (Awaited.is(exchange) && Course.carriedBy(exchange) != Course.Mark.APART);
  }

  private static Consumer<Course> asRecord(Top top, Exchange exchange) {
    return start -> ((MessageRun) start.passage()).record(top, start, exchange);
  }

  private void take(Exchange exchange, Consumer<Course> steps) {
    GenericFile<?> file = Arrival.fileOf(route.route().getEndpoint(), exchange);
    if (file != null && Arrival.mayBeLeft(route) && route.backOff().isBehindAnother(file)) {
      // It was listed in the same poll as the file that has failed.
      Exchanges.abort(
          exchange, RunException.failed("it waits for an earlier file, which has met an outage"));
      return;
    }
    boolean outage = false;
    try {
      awaitResuming();
      outage = !MessageRun.take(route, exchange, Arrival.of(route, exchange), steps);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      route.refuse(exchange, e);
    } catch (IOException | StoreException | RejectedExecutionException e) {
      outage = !(e instanceof IOException);
      route.refuse(exchange, e);
    } finally {
      route.backOff().note(file, exchange.isFailed(), outage && Arrival.mayBeLeft(route));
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
          || Reach.directIn(source.getEndpointUri()).isPresent()
          || HeldReply.isHttp(source)) {
        throw new RejectedExecutionException(route.name() + " is paused");
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }
}
