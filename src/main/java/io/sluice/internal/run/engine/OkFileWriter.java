package io.sluice.internal.run.engine;

import io.sluice.internal.run.inbox.OkFile;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Failures;
import java.nio.file.Path;
import org.apache.camel.CamelExecutionException;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the ok file for a trigger that has been committed. */
final class OkFileWriter {
  private static final Logger LOG = LoggerFactory.getLogger(OkFileWriter.class);

  private final ProducerTemplate producer;
  private final Path inbox;
  private final RunQueue agenda;

  OkFileWriter(ProducerTemplate producer, Path inbox, RunQueue agenda) {
    this.producer = producer;
    this.inbox = inbox;
    this.agenda = agenda;
  }

  synchronized void announce(String process, Cause cause) {
    OkFile file = new OkFile(inbox, process);
    try {
      producer.sendBodyAndHeader(
          "direct:sluice-ok-file", OkFile.text(cause), Exchange.FILE_NAME, file.name());
    } catch (CamelExecutionException e) {
      LOG.warn(
          "{} could not be written, so only this node knows: {}",
          file.name(),
          Failures.reasonOf(e));
    }
    // Those that depend on the process must wait for it from now on, not from the next poll.
    agenda.trigger(process);
  }
}
