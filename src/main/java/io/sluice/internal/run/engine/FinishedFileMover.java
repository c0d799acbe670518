package io.sluice.internal.run.engine;

import io.sluice.internal.run.delivery.ArchivePlace;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.DeliveryReport;
import io.sluice.internal.run.delivery.DeliveryWriter;
import io.sluice.internal.run.delivery.FileEnd;
import io.sluice.internal.run.inbox.FileArchiver;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Moves files out of the inbox once their runs have been committed. */
record FinishedFileMover(FileArchiver archiver) {

  /** The file of a run as it is now, after making sure that a copy of it will be left. */
  @Nullable Finished fileOf(Run run, RunReport report) throws IOException {
    String name = run.origin().source();
    String stamp = run.origin().stamp();
    if (name == null || stamp == null) {
      return null;
    }
    Delivery delivery = run.delivery().orElse(null);
    long id = run.deliveryId(report.status());
    Finished file =
        new Finished(id, name, stamp, report.status(), run.id(), report.message(), null);
    if (delivery == null) {
      return unstaged(run, file);
    }
    Optional<DataFile> present = archiver.fileOf(file, delivery);
    if (present.isPresent()) {
      return file.stamped(present.get().stamp(), present.get().end().orElse(null));
    }
    run.note("the file is gone or has changed, so what was staged is kept in its place");
    Path copy = archiver.keep(file, delivery.content());
    return file.stamped(stamp, FileEnd.of(copy, Files.size(copy)).orElse(null));
  }

  /** A rejected file from outside the inbox is copied, so that it can be retried. */
  private Finished unstaged(Run run, Finished file) throws IOException {
    DataFile given = run.origin().file();
    Optional<DataFile> present = archiver.inInbox(file);
    if (given != null
        && file.outcome() == RunStatus.REJECTED
        && Files.isReadable(given.path())
        && given.isUnchanged()) {
      run.sha256(Digests.of(given.path()));
      if (present.isEmpty()) {
        archiver.keep(file, () -> Files.newInputStream(given.path()));
      }
    }
    return file.stamped(file.stamp(), present.flatMap(DataFile::end).orElse(null));
  }

  void move(Session session, List<Finished> files) {
    Map<Long, Path> places = new HashMap<>();
    try {
      move(session, files, places);
    } finally {
      if (!places.isEmpty()) {
        DeliveryWriter.archived(session, archiver.home(), places);
        session.commit();
      }
    }
  }

  private void move(Session session, List<Finished> files, Map<Long, Path> places) {
    for (Finished file : files) {
      try {
        archiver.archive(file).ifPresent(place -> places.put(file.id(), place));
      } catch (IOException e) {
        noteStuck(session, files);
        throw RunException.failed(
            "%s is done with and will not load again, but cannot be moved out of the inbox: %s"
                .formatted(file.name(), Failures.reasonOf(e)));
      }
      if (file.stamp().equals(DataFile.loosened(file.stamp()))) {
        Deliveries.restamp(session, file.id(), null);
        session.commit();
      }
    }
  }

  /** Mending the rights of the folders touches files that are stuck, and must not make them new. */
  private void noteStuck(Session session, List<Finished> files) {
    files.stream()
        .filter(file -> archiver.inInbox(file).isPresent())
        .forEach(file -> Deliveries.restamp(session, file.id(), DataFile.loosened(file.stamp())));
    session.commit();
  }

  /** The reason for a rejection goes once its file has left the rejected ones for good. */
  void dropReasonOfRetried(Session session, Run run) {
    Long retried = run.origin().retried();
    String former = retried == null ? null : DeliveryReport.of(session, retried).archived();
    if (former != null && Files.notExists(archiver.home().root().resolve(former))) {
      FileUtils.deleteQuietly(
          archiver.home().root().resolve(former + ArchivePlace.REASON_SUFFIX).toFile());
    }
  }
}
