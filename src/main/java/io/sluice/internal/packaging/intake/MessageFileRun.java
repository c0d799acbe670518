package io.sluice.internal.packaging.intake;

import io.sluice.internal.format.json.JsonTexts;
import io.sluice.internal.packaging.PackageProcess;
import io.sluice.internal.packaging.correction.HeldMessageRetry;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.definition.PackageDefinition.Mode;
import io.sluice.internal.packaging.delivery.PackagingJob;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.kind.DryRun;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Staging;
import io.sluice.internal.run.state.RunException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of a package process: it records the messages of a file, or else answers a trigger. */
public final class MessageFileRun {
  private static final long CHUNK_BYTES = 4_000_000;

  private final PackageProcess process;
  private final PackageDefinition definition;
  private final Run run;
  private final @Nullable PackagingJob job;
  private final RecordedFiles.Reading reading = new RecordedFiles.Reading();
  private long read;

  /** So many messages at the start of the file have been recorded from an earlier one. */
  private long repeated;

  private @Nullable Long cut;

  /** Messages that commit together. */
  public record Chunk(MessageFileRun run, List<IncomingMessage> arrivals) {}

  /** Without a job it is a dry run. */
  public MessageFileRun(PackageProcess process, Run run, @Nullable PackagingJob job) {
    this.process = process;
    this.run = run;
    this.job = job;
    definition = process.definition();
  }

  public void open() {
    if (run.awaitsFile() && definition.mode() == Mode.UNRECORDED) {
      Staging.storeFile(run, this::count);
    } else if (run.awaitsFile()) {
      Staging.stageFile(run, this::count);
    } else if (run.delivery().isEmpty()) {
      new HeldMessageRetry(definition, process.inspector(), run).perform();
    }
  }

  private long count(InputStream in, String fileName) throws IOException {
    try (JsonTexts texts =
        JsonTexts.open(in, fileName, interfaceOf(fileName).layout(), process.limits())) {
      long count = 0;
      while (texts.next() != null) {
        count++;
      }
      return count;
    }
  }

  /** A file that has not come through the inbox may have any name. */
  private Interface interfaceOf(String fileName) {
    List<Interface> takers =
        definition.interfaces().stream().filter(it -> it.files() != null).toList();
    return takers.stream()
        .filter(it -> takers.size() == 1 || Objects.requireNonNull(it.files()).matches(fileName))
        .findFirst()
        .orElseThrow(() -> RunException.rejected("its name fits the file.match of no interface"));
  }

  public Iterator<Chunk> chunks() throws IOException {
    Delivery delivery = run.delivery().orElse(null);
    if (delivery == null) {
      return Collections.emptyIterator();
    }
    String name = Objects.requireNonNull(delivery.name());
    Interface via = interfaceOf(name);
    if (!definition.loadsRepeats()) {
      try (JsonTexts texts = open(delivery, via)) {
        recognise(filesOf(via).beginningOf(texts, name));
      }
    }
    JsonTexts texts = open(delivery, via);
    run.onClose(() -> org.apache.commons.io.IOUtils.closeQuietly(texts));
    for (JsonTexts.Text text; read < run.position() && (text = texts.next()) != null; read++) {
      reading.add(text.text());
    }
    return run.chunks(
        () -> Optional.of(next(texts, via, name)).filter(chunk -> !chunk.arrivals().isEmpty()));
  }

  private JsonTexts open(Delivery delivery, Interface via) throws IOException {
    return JsonTexts.open(
        delivery.content().open(),
        Objects.requireNonNull(delivery.name()),
        via.layout(),
        process.limits());
  }

  private RecordedFiles filesOf(Interface via) {
    return new RecordedFiles(run.session(), definition.name(), via.name());
  }

  /** A line that was cut off gives way to the whole one, unless an operator has completed it. */
  private void recognise(RecordedFiles.Known known) {
    repeated = known.messages();
    if (known.cut() == null) {
      return;
    }
    // The lock of the intake goes before that of the process.
    new MessageRecorder(definition, run.session(), run.now(), null).place();
    run.lock();
    for (RecordedMessage cutOff :
        new MessageTable(run.session()).read(List.of(known.cut()), 0).values()) {
      if (cutOff.formerTexts().isFixed()) {
        repeated++;
      } else {
        new MessageWithdrawal(run.session(), definition.name(), run.now()).withdraw(cutOff);
      }
    }
    // The job's turn must not be asked for with these locks.
    run.checkpoint();
  }

  private Chunk next(JsonTexts texts, Interface via, String file) {
    List<IncomingMessage> arrivals = new ArrayList<>();
    try {
      for (long bytes = 0; arrivals.size() < process.chunkRows() && bytes < CHUNK_BYTES; read++) {
        JsonTexts.Text text = texts.next();
        if (text == null) {
          break;
        }
        reading.add(text.text());
        IncomingMessage arrival =
            process
                .inspector()
                .inspectOrHold(
                    via, text.text(), new IncomingMessage.Origin(file, text.line(), null));
        arrivals.add(arrival);
        bytes += arrival.bytes();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Chunk(this, arrivals);
  }

  public void record(List<IncomingMessage> arrivals) {
    if (job != null && definition.mode() == Mode.UNRECORDED) {
      for (IncomingMessage arrival : arrivals) {
        job.atOnce(run.session(), () -> intake(List.of(arrival)), run::checkpoint);
        pulse();
      }
      return;
    }
    run.count(intake(arrivals).counts());
    if (run.checkpoint() && job != null) {
      job.wake();
    }
    pulse();
  }

  private MessageReceipt intake(List<IncomingMessage> arrivals) {
    List<IncomingMessage> fresh = new ArrayList<>(arrivals.size());
    for (int i = 0; i < arrivals.size(); i++) {
      if (run.position() + i >= repeated || arrivals.get(i).senderId() != null) {
        fresh.add(arrivals.get(i));
      }
    }
    run.advance(run.position() + arrivals.size());
    MessageRecorder intake =
        new MessageRecorder(definition, run.session(), run.now(), job == null ? DryRun.ID : null);
    MessageReceipt receipt = MessageRecorder.receipt(arrivals, intake.record(fresh));
    RecordError fault = fresh.isEmpty() ? null : fresh.get(fresh.size() - 1).fault();
    cut =
        fault != null && fault.code().equals(MessageParser.MALFORMED) ? intake.lastMessage() : null;
    return receipt;
  }

  private void pulse() {
    run.pulse(run.position(), run.delivery().orElseThrow().records());
  }

  public void conclude() {
    Delivery delivery = run.delivery().orElse(null);
    if (delivery != null && run.position() != delivery.records()) {
      throw RunException.failed("the route stopped before the last message");
    }
    if (delivery != null && job != null) {
      String name = Objects.requireNonNull(delivery.name());
      if (delivery.records() > repeated) {
        filesOf(interfaceOf(name)).add(delivery.id(), name, reading, cut, run.now());
      }
      long passed = accepted();
      run.warn(passed + (passed == 1 ? " message" : " messages") + " passed on for delivery");
    }
  }

  public long accepted() {
    return run.position() - run.counts().selected();
  }

  @Override
  public String toString() {
    return "run " + run.id() + " of " + definition.name();
  }
}
