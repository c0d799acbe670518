package io.sluice.internal.load.source;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.survey.FileSurvey;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.definition.LoadSource;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Staging;
import io.sluice.internal.support.Digests;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Deliveries that are files. */
public final class FileInput implements LoadInput {
  private final LoadSource.Files files;
  private final LoadPlan plan;
  private final Limits limits;
  private final FileSurveyor surveyor;
  private final EarlySurvey early;

  /** Spares each pass over a delivery the survey that staging has made. */
  private final Map<Delivery, FileSurvey> surveys =
      Collections.synchronizedMap(new WeakHashMap<>());

  public FileInput(LoadSource.Files files, LoadPlan plan, Limits limits, EarlySurvey early) {
    this.files = files;
    this.plan = plan;
    this.limits = limits;
    this.early = early;
    surveyor =
        new FileSurveyor(
            plan.definition(), files.layout(), plan.columns(), plan.deleteWhen(), limits);
  }

  @Override
  public void stage(Run run) {
    if (run.awaitsFile()) {
      stageFile(run);
    } else {
      run.delivery().ifPresent(delivery -> recount(run, delivery));
    }
    if (plan.mode() == LoadMode.APPEND) {
      run.delivery()
          .filter(delivery -> !delivery.isRows())
          .ifPresent(delivery -> run.identify(digest(delivery), plan.definition().loadsRepeats()));
    }
  }

  private void stageFile(Run run) {
    FileSurvey survey =
        early
            .take(run)
            .map(scan -> Staging.stageFile(run, scan, FileSurvey::records))
            .orElseGet(() -> surveyAndStage(run));
    surveys.put(run.delivery().orElseThrow(), survey);
    survey.remark().ifPresent(run::warn);
  }

  private FileSurvey surveyAndStage(Run run) {
    var staged = new AtomicReference<FileSurvey>();
    Staging.stageFile(
        run,
        (in, name) -> {
          FileSurvey survey = surveyor.survey(in, name);
          staged.set(survey);
          return survey.records();
        });
    return Objects.requireNonNull(staged.get());
  }

  /** A delivery that format 5 has stored counts its totals and lines of dashes as records. */
  private void recount(Run run, Delivery delivery) {
    try {
      FileSurvey survey = surveyOf(delivery);
      if (survey.records() < delivery.records()) {
        survey
            .recordsAmong(delivery.content().open(), run.position(), delivery.records())
            .ifPresent(done -> Staging.recount(run, survey.records(), done));
      }
    } catch (UnreadableFileException leftToThePasses) {
      // They know whether any of it has loaded.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public RecordReader open(Delivery delivery) throws IOException {
    return surveyOf(delivery).open(delivery.content().open());
  }

  @Override
  public void expectOlderColumns(Delivery delivery) throws IOException {
    List<FileField> fields =
        plan.nameFields().others().stream().map(it -> it.key() ? it : it.asOptional()).toList();
    try {
      surveyOf(delivery);
    } catch (UnreadableFileException lacksColumns) {
      surveys.put(
          delivery,
          FileSurvey.of(
              delivery.content().open(),
              Objects.requireNonNull(delivery.name()),
              files.layout(),
              fields,
              limits));
    }
  }

  /** Whether the file's run has more to say than its counts. */
  public boolean hasRemark(Delivery delivery) throws IOException {
    return surveyOf(delivery).remark().isPresent();
  }

  private FileSurvey surveyOf(Delivery delivery) throws IOException {
    FileSurvey survey = surveys.get(delivery);
    if (survey == null) {
      survey = surveyor.survey(delivery.content().open(), Objects.requireNonNull(delivery.name()));
      surveys.put(delivery, survey);
    }
    return survey;
  }

  /** Of the unpacked bytes, since packing the same file again gives different ones. */
  public String digest(Delivery delivery) {
    MessageDigest digest = Digests.start();
    digest.update(distinction(delivery).getBytes(StandardCharsets.UTF_8));
    try (InputStream in = new BufferedInputStream(delivery.content().open())) {
      in.mark(2);
      boolean packed = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      try (InputStream content = packed ? unpack(in) : in) {
        content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  @Override
  public long digestOfName(Delivery delivery) {
    String distinction = distinction(delivery);
    return distinction.isEmpty() ? 0 : Digests.brief(distinction);
  }

  private String distinction(Delivery delivery) {
    return plan.nameFields().distinction(Objects.requireNonNull(delivery.name()));
  }

  private static InputStream unpack(InputStream in) throws IOException {
    return GzipCompressorInputStream.builder()
        .setInputStream(in)
        .setDecompressConcatenated(true)
        .get();
  }
}
