package io.sluice.internal.run.engine;

import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.FileEnd;
import io.sluice.internal.run.inbox.FileArchiver;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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
    long id = delivery == null ? run.id() : delivery.id();
    Finished file =
        new Finished(id, name, stamp, report.status(), run.id(), report.message(), null);
    if (delivery == null) {
      return file.stamped(stamp, archiver.inInbox(file).flatMap(DataFile::end).orElse(null));
    }
    Optional<DataFile> present = archiver.fileOf(file, delivery);
    if (present.isPresent()) {
      return file.stamped(present.get().stamp(), present.get().end().orElse(null));
    }
    run.note("the file is gone or has changed, so what was staged is kept in its place");
    Path copy = archiver.keep(file, delivery);
    return file.stamped(stamp, FileEnd.of(copy, Files.size(copy)).orElse(null));
  }

  void move(Session session, List<Finished> files) {
    for (Finished file : files) {
      try {
        archiver.archive(file);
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
}
