package io.sluice.internal.packaging.consumer;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.message.BodySplitter;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.inbox.ConsumedFiles;
import io.sluice.internal.run.inbox.RemovedFiles.Grown;
import io.sluice.internal.run.inbox.WatchPeriod;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Objects;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.component.file.FileComponent;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.spi.PollingConsumerPollStrategy;
import org.apache.camel.support.DefaultPollingConsumerPollStrategy;

/**
 * Before each poll of a {@code file:} consumer, brings back the files that have grown since it has
 * removed them. Only their ids keep the first messages from being recorded twice.
 */
final class GrownMessageFiles implements PollingConsumerPollStrategy {
  private final Installation installation;
  private final PackageDefinition definition;
  private final Interface via;
  private final BodySplitter splitter;
  private final String charset;
  private final ConsumedFiles consumed;
  private final PollingConsumerPollStrategy delegate;

  GrownMessageFiles(
      Installation installation,
      PackageDefinition definition,
      Interface via,
      BodySplitter splitter,
      FileEndpoint files) {
    this.installation = installation;
    this.definition = definition;
    this.via = via;
    this.splitter = splitter;
    charset = Objects.requireNonNullElse(files.getCharset(), "UTF-8");
    consumed = installation.filesConsumedBy(definition.name(), files);
    // The endpoint may outlast a reload.
    delegate =
        files.getPollStrategy() instanceof GrownMessageFiles earlier
            ? earlier.delegate
            : Objects.requireNonNullElseGet(
                files.getPollStrategy(), DefaultPollingConsumerPollStrategy::new);
  }

  /** Has the file of an exchange recorded, and watches it from then on. */
  void record(Exchange exchange, Producer producer) throws Exception {
    File file =
        exchange.getProperty(FileComponent.FILE_EXCHANGE_FILE) instanceof GenericFile<?> given
                && given.getFile() instanceof File local
            ? local
            : null;
    long bytes = file == null ? 0 : file.length();
    producer.process(exchange);
    consumed.watch(file, bytes, file != null && file.length() == bytes);
  }

  @Override
  public boolean begin(Consumer consumer, Endpoint endpoint) {
    consumed.restoreGrown(this::comesBack);
    return delegate.begin(consumer, endpoint);
  }

  private boolean comesBack(Grown file) {
    WatchPeriod period = WatchPeriod.of(installation.processes().settings());
    if (definition.retention().compareTo(period.longest()) >= 0 && hasIds(file)) {
      return true;
    }
    installation.logFailedRun(
        definition.name(),
        file.place().getFileName()
            + " has grown after it was taken, and only its first part has been stored. No ids tell its messages apart, so send the rest as a file of its own. It is kept as "
            + file.aside());
    return false;
  }

  /** Whether each message that may have been recorded has an id, or is held as malformed. */
  private boolean hasIds(Grown file) {
    // The consumer refuses what is longer, and says so.
    long most = splitter.mostBytes();
    try (InputStream in = Files.newInputStream(file.kept())) {
      byte[] read = in.readNBytes((int) (file.resumable() ? Math.min(file.bytes(), most) : most));
      return splitter.splitLeniently(via, new String(read, charset)).stream()
          .allMatch(
              it ->
                  it.senderId() != null
                      || (it.error() != null && it.error().code().equals(MessageParser.MALFORMED)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void commit(Consumer consumer, Endpoint endpoint, int messages) {
    delegate.commit(consumer, endpoint, messages);
  }

  @Override
  public boolean rollback(Consumer consumer, Endpoint endpoint, int retries, Exception cause)
      throws Exception {
    return delegate.rollback(consumer, endpoint, retries, cause);
  }
}
