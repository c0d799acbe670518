package io.sluice.internal.load.source;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.survey.FileSurvey;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.definition.LoadSource;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.rule.RowCondition;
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
import java.util.Arrays;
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

  /** Spares each pass over a delivery the survey that staging has made. */
  private final Map<Delivery, FileSurvey> surveys =
      Collections.synchronizedMap(new WeakHashMap<>());

  public FileInput(LoadSource.Files files, LoadPlan plan, Limits limits) {
    this.files = files;
    this.plan = plan;
    this.limits = limits;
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
    var staged = new AtomicReference<FileSurvey>();
    Staging.stageFile(
        run,
        (in, name) -> {
          FileSurvey survey = survey(in, name);
          staged.set(survey);
          return survey.records();
        });
    FileSurvey survey = Objects.requireNonNull(staged.get());
    surveys.put(run.delivery().orElseThrow(), survey);
    survey.remark().ifPresent(run::warn);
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
      survey = survey(delivery.content().open(), Objects.requireNonNull(delivery.name()));
      surveys.put(delivery, survey);
    }
    return survey;
  }

  private FileSurvey survey(InputStream in, String name) throws IOException {
    BufferedInputStream content = new BufferedInputStream(in);
    List<FileField> fields = plan.nameFields().others();
    if (Delivery.startsAsRows(content)) {
      fields = fields.stream().map(FileField::asOptional).toList();
    } else if (plan.definition().hasFullFiles()
        && plan.definition().modeOf(name) != LoadMode.SNAPSHOT) {
      fields = fields.stream().map(this::requiredIfItMarksDeletions).toList();
    }
    try {
      return FileSurvey.of(content, name, files.layout(), fields, limits);
    } catch (UnreadableFileException e) {
      throw lacksOnlyDeletionMarks(name, e.missingFields())
          ? new UnreadableFileException(
              "%s (if full files come without %s, set \"optional: true\" there)"
                  .formatted(e.getMessage(), String.join(", ", e.missingFields())),
              e)
          : e;
    }
  }

  /** A delta that lacked the column would load its deletions as rows. */
  private FileField requiredIfItMarksDeletions(FileField field) {
    RowCondition deleteWhen = plan.deleteWhen();
    boolean marks =
        deleteWhen != null && deleteWhen.readsColumn(plan.columns().names().indexOf(field.name()));
    return marks
        ? new FileField(
            field.name(), field.headers(), false, field.value(), field.key(), field.currency())
        : field;
  }

  /** Many senders put the column that marks a deletion only into their deltas. */
  private boolean lacksOnlyDeletionMarks(String file, List<String> missing) {
    RowCondition deleteWhen = plan.deleteWhen();
    return deleteWhen != null
        && plan.definition().modeOf(file) == LoadMode.SNAPSHOT
        && !missing.isEmpty()
        && Arrays.stream(plan.columns().positionsOf(missing)).allMatch(deleteWhen::readsColumn);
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
