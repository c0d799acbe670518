package io.sluice.internal.cli.service;

import io.sluice.internal.process.settings.MachineZone;
import java.util.HashMap;
import java.util.Map;
import java.util.TimeZone;
import org.apache.camel.Endpoint;
import org.apache.camel.component.quartz.QuartzEndpoint;
import org.apache.camel.spi.EndpointStrategy;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.jspecify.annotations.Nullable;

/** Gives a route's cron schedule the machine's zone, as a process's has, unless it names one. */
final class DefaultCronZone implements EndpointStrategy {
  @Override
  public Endpoint registerEndpoint(String uri, Endpoint endpoint) {
    if (endpoint instanceof QuartzEndpoint quartz && quartz.getCron() != null) {
      quartz.setTriggerParameters(withZone(quartz.getTriggerParameters()));
    } else if (endpoint instanceof ScheduledPollEndpoint polled
        && "quartz".equals(polled.getScheduler())) {
      polled.setSchedulerProperties(withZone(polled.getSchedulerProperties()));
    }
    return endpoint;
  }

  private static Map<String, Object> withZone(@Nullable Map<String, Object> options) {
    Map<String, Object> all = options == null ? new HashMap<>() : new HashMap<>(options);
    all.putIfAbsent("timeZone", TimeZone.getTimeZone(MachineZone.get()).getID());
    return all;
  }
}
