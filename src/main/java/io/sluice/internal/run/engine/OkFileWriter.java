package io.sluice.internal.run.engine;

import io.sluice.internal.run.camel.DirectRoutes;
import io.sluice.internal.run.inbox.OkFile;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Failures;
import java.nio.file.Path;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has the ok file written for a trigger that has been committed. Thread-safe. */
public record OkFileWriter(DirectRoutes routes, Path inbox, RunQueue queue) {
  private static final Logger LOG = LoggerFactory.getLogger(OkFileWriter.class);

  private static final String RUN = "SluiceOwedRun";

  /** A run that is owed to a process. */
  public record OwedRun(String process, Cause cause) {}

  void announce(String process, Cause cause) {
    try {
      routes.send("direct:sluice-ok-file", new OwedRun(process, cause));
    } catch (RuntimeException e) {
      // The route is not running, as during a start or a stop. The caller has committed, and must
      // not take its work for failed.
      warn(process, e);
      queue.trigger(process);
    }
  }

  /** A step of the route: makes the message the ok file of the run in its body. */
  public void describe(OwedRun run, Exchange exchange) {
    exchange.setProperty(RUN, run);
    exchange.getMessage().setHeader(Exchange.FILE_NAME, new OkFile(inbox, run.process()).name());
    exchange.getMessage().setBody(OkFile.text(run.cause()));
  }

  /** A step of the route. The database has the trigger, so a file that is missing loses nothing. */
  public void warnUnwritten(@ExchangeProperty(RUN) OwedRun run, Exception failure) {
    warn(run.process(), failure);
  }

  /**
   * A step of the route. Others have to wait for the process from now on, not from the next poll.
   */
  public void enqueue(@ExchangeProperty(RUN) OwedRun run) {
    queue.trigger(run.process());
  }

  private void warn(String process, Exception failure) {
    LOG.warn(
        "{} could not be written, so only this node knows: {}",
        new OkFile(inbox, process).name(),
        Failures.reasonOf(failure));
  }
}
