package io.sluice.guard;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;

/** Where a message enters a guarded route, and where each of its records does. */
record Entrances(GuardedRoute route) {
  /** A message that comes from another route's run belongs to that run. */
  Wrapper.Around ofMessage(AsyncProcessor steps, boolean isRecord) {
    Top top = new Top(Top.MESSAGE, steps);
    if (isRecord) {
      route.tops().put(top.name(), top);
    }
    return exchange -> {
      if (Course.of(exchange) != null) {
        return false;
      }
      take(exchange, isRecord ? asRecord(top, exchange) : start -> start.run(steps, exchange));
      return true;
    };
  }

  Wrapper.Around ofPart(String name, AsyncProcessor steps) {
    Top top = new Top(name, steps);
    route.tops().put(name, top);
    return exchange -> {
      Course course = Course.of(exchange);
      if (course == null) {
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

  private static Consumer<Course> asRecord(Top top, Exchange exchange) {
    return start -> ((MessageRun) start.passage()).record(top, start, exchange);
  }

  private void take(Exchange exchange, Consumer<Course> steps) {
    GenericFile<?> file = Arrival.fileOf(route.route().getEndpoint(), exchange);
    try {
      MessageRun.take(route, exchange, Arrival.of(route, exchange), steps);
    } catch (IOException e) {
      MessageRun.refuse(route, exchange, e);
    } finally {
      route.backOff().note(file, exchange.isFailed());
      route.afterEachMessage().forEach(Runnable::run);
    }
  }
}
