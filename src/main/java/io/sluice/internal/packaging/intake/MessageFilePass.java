package io.sluice.internal.packaging.intake;

import io.sluice.internal.format.json.JsonTexts;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.definition.PackageDefinition.Mode;
import io.sluice.internal.packaging.delivery.PackagingJob;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.MessageProvenance;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.packaging.queue.QueuePositions;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.kind.DryRun;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.ReadAhead;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records the messages of one file in the queue, a chunk to a transaction. The packaging job
 * delivers them in runs of its own.
 */
public final class MessageFilePass implements Pass<IncomingMessage, List<IncomingMessage>> {
  private final MessageFiles files;
  private final PackageDefinition definition;
  private final Run run;
  private final Delivery delivery;
  private final @Nullable PackagingJob job;
  private final String fileName;
  private final Interface via;
  private final RecordedFiles recordedFiles;
  private final MessageFileDigests digests = new MessageFileDigests();

  /** So many messages at the start of the file have been recorded from an earlier file. */
  private long repeated;

  /** The id of the last message so far if that is malformed, since it may have been cut off. */
  private @Nullable Long cutOff;

  /** Stages the file of a run, and gives the run's one pass. The job is null in a dry run. */
  public static List<Supplier<Optional<Pass<?, ?>>>> stage(
      MessageFiles files, Run run, @Nullable PackagingJob job) {
    if (run.awaitsFile()) {
      files.stage(run);
    }
    return List.of(() -> run.delivery().map(it -> new MessageFilePass(files, run, it, job)));
  }

  private MessageFilePass(
      MessageFiles files, Run run, Delivery delivery, @Nullable PackagingJob job) {
    this.files = files;
    this.run = run;
    this.delivery = delivery;
    this.job = job;
    definition = files.definition();
    fileName = Objects.requireNonNull(delivery.name());
    via = files.interfaceOf(fileName);
    recordedFiles = new RecordedFiles(run.session(), definition.name(), via.name());
  }

  @Override
  public Source<IncomingMessage> open() {
    try {
      if (!definition.loadsRepeats()) {
        findRepeatedBeginning();
      }
      Source<IncomingMessage> messages =
          new MessageFileSource(openTexts(), digests, run.position(), files.chunkRows())
              .map(this::parse);
      return delivery.records() > files.chunkRows() ? new ReadAhead<>(messages, 1) : messages;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonTexts openTexts() throws IOException {
    return files.open(delivery.content().open(), fileName);
  }

  private void findRepeatedBeginning() throws IOException {
    RecordedFiles.KnownBeginning known;
    try (JsonTexts texts = openTexts()) {
      known = recordedFiles.beginningOf(texts, fileName);
    }
    repeated = known.messages();
    if (known.cutOff() != null) {
      withdrawCutOff(known.cutOff());
    }
  }

  /** A line that was cut off is replaced by the whole one, unless an operator has completed it. */
  private void withdrawCutOff(long id) {
    QueuePositions positions = new QueuePositions(run.session(), definition.name());
    positions.lockIntake(definition.packaging());
    positions.lockProcess();
    RecordedMessage message = new MessageReader(run.session()).withoutPayloads(List.of(id)).get(id);
    if (message != null && message.formerTexts().isFixed()) {
      repeated++;
    } else if (message != null) {
      new MessageWithdrawal(run.session(), definition.name(), run.now()).withdraw(message);
    }
    // This frees the locks. The job may be waiting for them, and this run may have to wait for it.
    run.checkpoint();
  }

  /** The messages were parsed as they were read, which for a large file another thread does. */
  @Override
  public List<IncomingMessage> evaluate(List<IncomingMessage> chunk) {
    return chunk;
  }

  private List<IncomingMessage> parse(List<JsonTexts.Text> chunk) {
    return chunk.stream()
        .map(
            it ->
                files
                    .parser()
                    .parseLeniently(via, it.text(), MessageProvenance.of(fileName, it.line())))
        .toList();
  }

  @Override
  public Applied apply(List<IncomingMessage> chunk) {
    if (job == null || definition.mode() != Mode.UNRECORDED) {
      return Applied.upTo(run.position() + chunk.size(), record(chunk, run.position()).counts());
    }
    // With the global switch off, each message commits by itself and counts in the job's run.
    for (IncomingMessage message : chunk) {
      long position = run.position();
      run.advance(position + 1);
      job.recordAndDeliver(
          run.session(), () -> record(List.of(message), position), run::checkpoint);
      run.showProgress(position + 1, delivery.records());
    }
    return Applied.upTo(run.position(), Counts.NONE);
  }

  /** In the repeated beginning, only messages with an id go on, to be recognised by that. */
  private MessageReceipt record(List<IncomingMessage> messages, long position) {
    List<IncomingMessage> fresh = new ArrayList<>(messages.size());
    for (int i = 0; i < messages.size(); i++) {
      if (position + i >= repeated || messages.get(i).senderId() != null) {
        fresh.add(messages.get(i));
      }
    }
    Long dryRunDelivery = run.isDry() ? DryRun.ID : null;
    RecordedBatch batch =
        new MessageRecorder(definition, run.session(), run.now(), dryRunDelivery).record(fresh);
    RecordError error = fresh.isEmpty() ? null : fresh.get(fresh.size() - 1).error();
    cutOff =
        error != null && error.code().equals(MessageParser.MALFORMED)
            ? Long.valueOf(batch.lastId())
            : null;
    return batch.receiptFor(messages);
  }

  @Override
  public Optional<Pass<?, ?>> conclude(Counts counts) {
    if (!run.isDry()) {
      if (delivery.records() > repeated) {
        recordedFiles.add(delivery.id(), fileName, digests, cutOff, run.now());
      }
      long accepted = run.position() - run.counts().selected();
      run.warn(accepted + (accepted == 1 ? " message" : " messages") + " passed on for delivery");
    }
    return Optional.empty();
  }
}
