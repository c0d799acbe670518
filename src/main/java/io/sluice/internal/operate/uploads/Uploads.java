package io.sluice.internal.operate.uploads;

import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.operate.check.FileCheck;
import io.sluice.internal.operate.check.FileCheck.Forecast;
import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.records.RecordSummary;
import io.sluice.internal.operate.uploads.Upload.CheckedFile;
import io.sluice.internal.operate.uploads.Upload.FileResult;
import io.sluice.internal.operate.uploads.Upload.HeldLine;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.reader.HomeFiles;
import io.sluice.internal.process.reader.PendingChanges;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.run.engine.GivenFile;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.RequestResult;
import io.sluice.internal.run.inbox.OutsideFiles;
import io.sluice.internal.run.kind.HomeDefinitions;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.state.Audit;
import io.sluice.internal.run.state.Pauses;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Checks a file as {@code sluice check FILE} does, keeps it, and loads it as {@code sluice load}
 * does. An account for some processes sees only its own uploads.
 *
 * @param kinds makes new instances, so that the check does not touch the running ones
 */
public record Uploads(
    Installation installation, Supplier<List<Kind>> kinds, AccessScope scope, String actor) {
  private static final int HELD_KEPT = 50;
  private static final int LONGEST_PAYLOAD = 500;

  /**
   * Checks a file and keeps its content. Nothing else changes.
   *
   * @param chosen null for the process that would take it from the inbox
   */
  public Upload check(Path file, @Nullable String chosen) throws IOException {
    Upload.Checked forecast = forecast(file, chosen);
    try (Session session = database().session()) {
      Upload upload =
          new Upload(
              session.nextId("sluice_upload_id"),
              actor,
              String.valueOf(file.getFileName()),
              chosen,
              Files.size(file),
              Digests.of(file),
              now(),
              forecast,
              null);
      new UploadStore(session).insert(upload, file);
      session.commitDurably();
      return upload;
    }
  }

  /**
   * Goes by the process files that run, since an edit that has been refused will not load the file.
   */
  private Upload.Checked forecast(Path file, @Nullable String chosen) throws IOException {
    HomeFiles inForce = PendingChanges.filesInForce(settings().home());
    FileCheck check =
        new FileCheck(
            PreparedProcesses.check(
                HomeDefinitions.read(settings(), inForce, kinds.get()), database()),
            scope);
    List<CheckedFile> files = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    if (OutsideFiles.isArchive(file)) {
      check.runMembers(
          file, chosen, notes::add, all -> all.forEach(Listing.ALL, it -> files.add(kept(it))));
    } else {
      files.add(check.run(file, chosen, Uploads::kept));
    }
    return new Upload.Checked(files, notes);
  }

  private static CheckedFile kept(Forecast forecast) {
    List<HeldLine> held = new ArrayList<>();
    forecast.held().forEach(HELD_KEPT, record -> held.add(lineOf(record)));
    return new CheckedFile(
        FileResult.of(forecast.run(), null), forecast.errors(), forecast.warnings(), held);
  }

  private static HeldLine lineOf(RecordSummary record) {
    return new HeldLine(
        record.line(),
        Excerpt.cut(record.payload(), LONGEST_PAYLOAD),
        record.errors().stream()
            .map(it -> it.error().code() + ": " + it.error().message())
            .toList());
  }

  public Upload show(long id) {
    try (Session session = database().session()) {
      return new UploadStore(session)
          .find(id, now())
          .filter(upload -> scope.isAll() || upload.actor().equals(actor))
          .filter(upload -> upload.processes().stream().allMatch(scope::includes))
          .orElseThrow(
              () ->
                  new RefusedException(
                      "There is no upload %d. An upload is kept for a day.".formatted(id)));
    }
  }

  /**
   * Loads the bytes that were checked, and returns the upload with its outcome. Whoever asks again,
   * on any node, at the same moment or after a crash, gets that outcome and loads nothing.
   */
  public Upload load(long id) throws IOException {
    Upload upload = show(id);
    if (upload.outcome() != null) {
      return upload;
    }
    Processes definitions = scope.narrow(installation.processes().definitions());
    Path folder = Files.createTempDirectory("sluice-upload-").toRealPath();
    try (OutsideFiles outside = new OutsideFiles(definitions, settings().limits())) {
      Path file = placeIn(folder, upload.name());
      if (copy(upload, file)) {
        List<GivenFile> files = new ArrayList<>();
        for (GivenFile given :
            ProcessNames.given(definitions, outside, file, upload.chosen(), any -> {})) {
          // The folder differs with each attempt, and so must not be part of what identifies the
          // file.
          Path inUpload = given.origin() == null ? Path.of("") : file.relativize(given.origin());
          files.add(given.onceAs(Path.of("upload-" + id).resolve(inUpload)));
        }
        start(upload, files);
        finish(
            upload, installation.serveBesideWorkers(requests -> requests.load(files, all -> all)));
      }
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
    Upload loaded = show(id);
    if (loaded.outcome() == null) {
      throw new RefusedException(
          "The stored content of %s is damaged. Check the file again.".formatted(upload.name()));
    }
    return loaded;
  }

  /**
   * The folder has a fixed name, since a pattern with folders makes it part of the delivery's name.
   */
  public static Path placeIn(Path folder, String name) throws IOException {
    return Files.createDirectory(folder.resolve("upload")).resolve(name);
  }

  private boolean copy(Upload upload, Path file) throws IOException {
    try (Session session = database().session()) {
      return new UploadStore(session).copy(upload, file);
    }
  }

  private void start(Upload upload, List<GivenFile> files) {
    if (!files.stream().map(GivenFile::process).toList().equals(upload.processes())) {
      throw new RefusedException(
          "The processes have changed since %s was checked, so nothing is loaded. Check it again."
              .formatted(upload.name()));
    }
    Set<String> processes = new LinkedHashSet<>(upload.processes());
    try (Session session = database().session()) {
      for (String paused : Pauses.all(session)) {
        if (processes.contains(paused)) {
          throw new RefusedException(
              "%s is paused. Resume it, and then load the file.".formatted(paused));
        }
      }
      if (new UploadStore(session).start(upload.id(), now())) {
        processes.forEach(
            process -> Audit.record(session, actor, "load", process, upload.name(), now()));
      }
      session.commitDurably();
    }
  }

  private void finish(Upload upload, List<RequestResult> results) {
    try (Session session = database().session()) {
      List<FileResult> files = new ArrayList<>();
      for (RequestResult result : results) {
        RunReport run = result.run();
        if (run == null || result.status() == RunStatus.FAILED) {
          throw RunException.failed(
              "%s has failed to load %s: %s. Load it again once that is mended; nothing loads twice."
                  .formatted(result.process(), upload.name(), result.message()));
        }
        String delivery = "select id from sluice_delivery where process = ? and finished_by = ?";
        files.add(
            FileResult.of(
                new Redaction(scope).of(run),
                session
                    .find(delivery, row -> row.getLong(1), run.process(), run.id())
                    .orElse(null)));
      }
      new UploadStore(session).finish(upload.id(), new Upload.Loaded(files));
      session.commitDurably();
    }
  }

  private Settings settings() {
    return installation.processes().settings();
  }

  private Database database() {
    return installation.processes().database();
  }

  private Instant now() {
    return installation.clock().instant();
  }
}
