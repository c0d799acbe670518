package io.sluice.internal.run.engine;

import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.RunOrigin;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Loads a given file once, however often its command is killed and repeated.
 *
 * <p>A file in the inbox is done with when it has been moved. A given file stays where it is, so it
 * is done with when its result has been reported. Until then its stamp finds the delivery.
 */
record GivenFileLoader(Runner runner, FinishedFileMover mover) {
  /**
   * The delivery of a given file, and its result.
   *
   * @param earlier whether an earlier command has loaded it
   */
  record Taken(Finished delivery, RequestResult result, boolean earlier) {}

  /** Empty if its run has failed. The session must have the claim on the process. */
  Optional<Taken> load(Session session, PreparedProcess process, GivenFile given)
      throws IOException {
    Path path = given.shown();
    DataFile file = given.current().orElseThrow(() -> RunException.failed("the file has gone"));
    // With this suffix, no file in the inbox can be taken for this one.
    String ofPath =
        "/"
            + Digests.of(
                process.name() + " " + (given.origin() == null ? path.toRealPath() : path));
    String stamp = file.stamp() + ofPath;
    Finished before =
        given.once()
            ? Deliveries.stampedWithEnd(session, process.name(), ofPath).orElse(null)
            : null;
    if (before != null) {
      mover.move(session, List.of(before));
      return resultOf(session, before, path).map(result -> new Taken(before, result, true));
    }
    Finished unreported = Deliveries.stamped(session, stamp).orElse(null);
    if (unreported == null && Files.isReadable(file.path())) {
      // A script that is repeated may have fetched its file anew.
      unreported = Deliveries.loadedAs(session, file, ofPath).orElse(null);
    }
    if (unreported != null) {
      mover.move(session, List.of(unreported));
      Optional<RequestResult> loaded =
          resultOf(session, unreported, path).filter(it -> it.status() == RunStatus.DONE);
      if (loaded.isPresent()) {
        return Optional.of(new Taken(unreported, withNoteOnEarlier(loaded.get()), true));
      }
      markReported(session, unreported);
      session.commit();
    }
    runner.run(session, process, RunOrigin.of(file, stamp));
    return Deliveries.stamped(session, stamp)
        .flatMap(
            delivery ->
                resultOf(session, delivery, path)
                    .map(result -> new Taken(delivery, unlessChanged(result, file), false)));
  }

  private static Optional<RequestResult> resultOf(Session session, Finished delivery, Path path) {
    return session
        .find("select * from sluice_run where id = ?", RunReport::read, delivery.run())
        .map(run -> RequestResult.of(run, path));
  }

  private static RequestResult withNoteOnEarlier(RequestResult result) {
    String note = "it was given before, to a command that did not finish, and has not loaded twice";
    return result.with(
        result.status(), result.message() == null ? note : result.message() + "; " + note);
  }

  /** The inbox would offer such a file again. Here the caller has to. */
  private static RequestResult unlessChanged(RequestResult result, DataFile file) {
    return result.status() == RunStatus.SKIPPED && !file.isUnchanged()
        ? result.with(RunStatus.FAILED, "the file changed while it was read, and has not loaded")
        : result;
  }

  /** From the next commit on, the same file is a new delivery. */
  static void markReported(Session session, Finished delivery) {
    Deliveries.restamp(session, delivery.id(), delivery.stamp() + "/reported");
  }

  /**
   * Counts the held records of a file, also those that it only repeats. Otherwise a command that
   * failed for holding too many would pass when it is repeated.
   */
  static long stillHeld(Session session, String process, Finished delivery) {
    String held = "select count(*) from sluice_record where process = ? and status = 'held' and ";
    if (delivery.outcome() != RunStatus.SKIPPED) {
      return session.number(held + "delivery_id = ?", process, delivery.id());
    }
    String ofSameContent =
        """
        delivery_id in (
          select same.id from sluice_delivery own join sluice_delivery same on same.digest = own.digest
          where own.id = ?)
        """;
    return session.number(held + ofSameContent, process, delivery.id());
  }
}
