package io.sluice.internal.run.engine;

import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.DeliveryWriter;
import io.sluice.internal.run.delivery.ReturnedFiles;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.kind.SmallFiles;
import io.sluice.internal.run.kind.SmallFiles.Loaded;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunOrigin;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunProgress;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.RunTable;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Takes several small files through the route of their process in one transaction, and records a
 * run for each. It takes only those that their kind can write together, and leaves the rest to
 * ordinary runs.
 */
final class SmallFileBatch {
  private static final int LOCK_SECONDS = 60;

  private final Run.Setting setting;
  private final RunRoutes routes;
  private final FinishedFileMover mover;
  private final RunFollowUp followUp;

  /** The setting is that of ordinary runs. */
  SmallFileBatch(
      Run.Setting setting, RunRoutes routes, FinishedFileMover mover, RunFollowUp followUp) {
    this.setting =
        new Run.Setting(
            setting.database(),
            setting.context(),
            setting.clock(),
            new RunListener() {},
            () -> false,
            false);
    this.routes = routes;
    this.mover = mover;
    this.followUp = followUp;
  }

  /** Whether it has loaded the first of the files, and maybe some or all after it. */
  boolean take(Session session, PreparedProcess process, List<DataFile> files) {
    Instant start = setting.clock().instant();
    List<Loaded> loaded = write(session, process, files);
    if (loaded.isEmpty() || !files.stream().limit(loaded.size()).allMatch(DataFile::isUnchanged)) {
      session.rollback();
      return false;
    }

    Instant end = setting.clock().instant();
    List<DeliveryWriter.Ended> ended = new ArrayList<>();
    for (int i = 0; i < loaded.size(); i++) {
      DataFile file = files.get(i);
      Counts counts = loaded.get(i).counts();
      long id = loaded.get(i).id();
      RunReport run =
          new RunReport(
              id,
              process.name(),
              Cause.FILE,
              file.name(),
              RunStatus.DONE,
              counts,
              start,
              end,
              null);
      Finished finished =
          new Finished(
              id, file.name(), file.stamp(), RunStatus.DONE, id, null, file.end().orElse(null));
      ended.add(
          new DeliveryWriter.Ended(id, run, counts.selected(), loaded.get(i).identity(), finished));
    }
    commit(session, ended);
    try {
      mover.move(session, ended.stream().map(it -> Objects.requireNonNull(it.file())).toList());
    } finally {
      ended.forEach(it -> followUp.report(it.run(), null));
    }
    return true;
  }

  private List<Loaded> write(Session session, PreparedProcess process, List<DataFile> files) {
    if (RunProgress.hasUnfinished(session, process.name())) {
      return List.of();
    }
    Run run =
        new Run(setting, RunOrigin.of(files.get(0)), RunProgress.fresh(session, process.name(), 0));
    if (run.isForced()) {
      return List.of();
    }
    try {
      ProcessStates.lock(session, process.name(), LOCK_SECONDS);
      session.dialect().checkConstraintsAtOnce(session);
      SmallFiles small = new SmallFiles(readWhileNew(session, files));
      routes.send(process, run, process.beginTogether(run, small));
      return small.loaded();
    } catch (IOException | StoreException leftToAnOrdinaryRun) {
      return List.of();
    } finally {
      run.close();
    }
  }

  private static List<Delivery> readWhileNew(Session session, List<DataFile> files)
      throws IOException {
    Set<String> known = Deliveries.stampsKnownOf(session, files);
    Set<String> continuable =
        Deliveries.continuable(session, files.stream().map(DataFile::name).toList());
    List<Delivery> deliveries = new ArrayList<>();
    for (DataFile file : files) {
      if (known.contains(file.stamp())
          || known.contains(file.looseStamp())
          || continuable.contains(file.name())
          || ReturnedFiles.isNumbered(file.name())) {
        break;
      }
      try (InputStream in = Files.newInputStream(file.path())) {
        byte[] bytes = in.readNBytes(DataFile.LARGEST_SMALL_FILE);
        deliveries.add(
            new Delivery(0, file.name(), 0, null, false, () -> new ByteArrayInputStream(bytes)));
      }
    }
    return deliveries;
  }

  private void commit(Session session, List<DeliveryWriter.Ended> deliveries) {
    List<RunReport> runs = deliveries.stream().map(DeliveryWriter.Ended::run).toList();
    RunReport decisive =
        runs.stream().filter(run -> run.counts().changedData()).findAny().orElse(runs.get(0));
    String log =
        "%s loaded in one transaction of %d files\n"
            .formatted(setting.clock().instant(), runs.size());
    RunTable.insert(session, runs, log);
    DeliveryWriter.finishAll(session, deliveries);
    Map<String, Cause> triggers = followUp.oweTriggers(session, decisive);
    session.commitDurably();
    followUp.announce(triggers);
    followUp.resolveAfter(decisive);
  }
}
