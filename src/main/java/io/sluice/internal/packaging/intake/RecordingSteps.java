package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.delivery.PackagingJob;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.run.engine.RollingRun;
import io.sluice.internal.store.Session;
import java.util.List;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;

/**
 * The steps of the route template {@code sluice-package-recording}, for one process. Thread-safe.
 */
public record RecordingSteps(PackageDefinition definition, RollingRun run, PackagingJob job) {
  /** The property in which the exchange has its {@link Session}. */
  static final String SESSION = "SluiceSession";

  /** The messages of all senders that share one commit, in the order in which they came. */
  public record SenderBatch(List<IncomingMessage> messages) {

    /** Camel's tracing logs this, so it has no payloads. */
    @Override
    public String toString() {
      return messages.size() + " messages";
    }
  }

  public RecordedBatch record(@Body SenderBatch batch, @ExchangeProperty(SESSION) Session session) {
    return new MessageRecorder(definition, session, run.now(), null).record(batch.messages());
  }

  /** Durably, since the senders are acknowledged next. */
  public synchronized void commit(
      @Body RecordedBatch batch, @ExchangeProperty(SESSION) Session session) {
    run.commit(session, batch.receipt().counts(), session::commitDurably);
  }

  /** After a chunk of a file, which has messages for most partitions. */
  public void wakeJob() {
    job.wake();
  }

  public void wakePartitions(@Body RecordedBatch batch) {
    job.wake(batch.ends());
  }

  /** Ends the run that has counted the skipped and held messages, if there is one. */
  synchronized void endRun() {
    run.end();
  }
}
