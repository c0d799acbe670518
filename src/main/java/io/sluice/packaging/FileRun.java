package io.sluice.packaging;

import io.sluice.format.JsonTexts;
import io.sluice.packaging.PackageDefinition.Interface;
import io.sluice.packaging.PackageDefinition.Mode;
import io.sluice.run.Delivery;
import io.sluice.run.DryRun;
import io.sluice.run.Run;
import io.sluice.run.RunException;
import io.sluice.run.Staging;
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
public final class FileRun {
  private static final long CHUNK_BYTES = 4_000_000;

  private final PackageProcess process;
  private final PackageDefinition definition;
  private final Run run;
  private final @Nullable Job job;
  private long read;

  /** Messages that commit together. */
  public record Chunk(FileRun run, List<Arrival> arrivals) {}

  /** Without a job it is a dry run. */
  FileRun(PackageProcess process, Run run, @Nullable Job job) {
    this.process = process;
    this.run = run;
    this.job = job;
    definition = process.definition();
  }

  void open() {
    if (run.awaitsFile() && definition.mode() == Mode.UNRECORDED) {
      Staging.storeFile(run, this::count);
    } else if (run.awaitsFile()) {
      Staging.stageFile(run, this::count);
    } else if (run.delivery().isEmpty()) {
      new Recall(definition, process.inspector(), run).perform();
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

  Iterator<Chunk> chunks() throws IOException {
    Delivery delivery = run.delivery().orElse(null);
    if (delivery == null) {
      return Collections.emptyIterator();
    }
    String name = Objects.requireNonNull(delivery.name());
    Interface via = interfaceOf(name);
    JsonTexts texts =
        JsonTexts.open(delivery.content().open(), name, via.layout(), process.limits());
    run.onClose(() -> org.apache.commons.io.IOUtils.closeQuietly(texts));
    while (read < run.position() && texts.next() != null) {
      read++;
    }
    return run.chunks(
        () -> Optional.of(next(texts, via, name)).filter(chunk -> !chunk.arrivals().isEmpty()));
  }

  private Chunk next(JsonTexts texts, Interface via, String file) {
    List<Arrival> arrivals = new ArrayList<>();
    try {
      for (long bytes = 0; arrivals.size() < process.chunkRows() && bytes < CHUNK_BYTES; read++) {
        JsonTexts.Text text = texts.next();
        if (text == null) {
          break;
        }
        Arrival arrival =
            process
                .inspector()
                .inspectOrHold(via, text.text(), new Arrival.Origin(file, text.line(), null));
        arrivals.add(arrival);
        bytes += arrival.bytes();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Chunk(this, arrivals);
  }

  void record(List<Arrival> arrivals) {
    if (job != null && definition.mode() == Mode.UNRECORDED) {
      for (Arrival arrival : arrivals) {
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

  private Receipt intake(List<Arrival> arrivals) {
    run.advance(run.position() + arrivals.size());
    return new Intake(definition, run.session(), run.now(), job == null ? DryRun.ID : null)
        .recordAll(arrivals);
  }

  private void pulse() {
    run.pulse(run.position(), run.delivery().orElseThrow().records());
  }

  void conclude() {
    Delivery delivery = run.delivery().orElse(null);
    if (delivery != null && run.position() != delivery.records()) {
      throw RunException.failed("the route stopped before the last message");
    }
    if (delivery != null && job != null) {
      long passed = accepted();
      run.warn(passed + (passed == 1 ? " message" : " messages") + " passed on for delivery");
    }
  }

  long accepted() {
    return run.position() - run.counts().selected();
  }

  @Override
  public String toString() {
    return "run " + run.id() + " of " + definition.name();
  }
}
