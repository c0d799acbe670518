package io.sluice.internal.run.engine;

import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.FileEnd;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.kind.SmallFiles;
import io.sluice.internal.run.kind.SmallFiles.Loaded;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.RunTable;
import io.sluice.internal.run.state.Triggers;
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
import java.util.Set;

/**
 * Loads a row of small files in one transaction, each with a run of its own. It takes only files
 * with which all is well: whatever else may be the matter, it leaves to an ordinary run.
 */
public final class SmallFileBatch {
  private static final int LARGEST_FILE = 16 * 1024;
  private static final int LOCK_SECONDS = 60;

  private final Runner runner;
  private final Session session;
  private final PreparedProcess process;
  private final String name;

  SmallFileBatch(Runner runner, Session session, PreparedProcess process) {
    this.runner = runner;
    this.session = session;
    this.process = process;
    name = process.name();
  }

  public static boolean isSmall(DataFile file) {
    return file.size() <= LARGEST_FILE;
  }

  /** Whether it has loaded the first of the files, and maybe some or all after it. */
  boolean take(List<DataFile> files) {
    Instant start = runner.now();
    List<Loaded> loaded = write(files);
    if (loaded.isEmpty() || !files.stream().limit(loaded.size()).allMatch(DataFile::isUnchanged)) {
      session.rollback();
      return false;
    }
    List<Long> ids = session.dialect().nextIds(session, "sluice_run_id", loaded.size());
    Instant end = runner.now();
    List<RunReport> reports = new ArrayList<>();
    List<Finished> finished = new ArrayList<>();
    for (int i = 0; i < loaded.size(); i++) {
      String source = files.get(i).name();
      Counts counts = loaded.get(i).counts();
      long id = ids.get(i);
      reports.add(
          new RunReport(id, name, Cause.FILE, source, RunStatus.DONE, counts, start, end, null));
      FileEnd fileEnd = files.get(i).end().orElse(null);
      finished.add(
          new Finished(id, source, files.get(i).stamp(), RunStatus.DONE, id, null, fileEnd));
    }
    commit(reports, finished, loaded);
    try {
      runner.putAway(session, finished);
    } finally {
      reports.forEach(report -> runner.tell(report, null));
    }
    return true;
  }

  private List<Loaded> write(List<DataFile> files) {
    if (RunTable.hasUnfinished(session, name) || Triggers.isForced(session, name)) {
      return List.of();
    }
    try {
      ProcessStates.lock(session, name, LOCK_SECONDS);
      session.dialect().checkConstraintsAtOnce(session);
      return process.loadTogether(new SmallFiles(session, name, readWhileNew(files)));
    } catch (IOException | StoreException leftToAnOrdinaryRun) {
      return List.of();
    }
  }

  private List<Delivery> readWhileNew(List<DataFile> files) throws IOException {
    Set<String> known = Deliveries.stampsKnownOf(session, files);
    Set<String> continuable =
        Deliveries.continuable(session, files.stream().map(DataFile::name).toList());
    List<Delivery> deliveries = new ArrayList<>();
    for (DataFile file : files) {
      if (known.contains(file.stamp())
          || known.contains(file.looseStamp())
          || continuable.contains(file.name())) {
        break;
      }
      try (InputStream in = Files.newInputStream(file.path())) {
        byte[] bytes = in.readNBytes(LARGEST_FILE);
        deliveries.add(
            new Delivery(0, file.name(), 0, null, false, () -> new ByteArrayInputStream(bytes)));
      }
    }
    return deliveries;
  }

  private void commit(List<RunReport> reports, List<Finished> files, List<Loaded> loaded) {
    RunReport telling =
        reports.stream().filter(run -> run.counts().changedData()).findAny().orElse(reports.get(0));
    String log =
        "%s loaded in one transaction of %d files\n".formatted(runner.now(), reports.size());
    RunTable.storeFinished(session, reports, log);
    Deliveries.storeLoaded(session, reports, files, loaded);
    Map<String, Cause> followers = runner.oweFollowers(session, telling);
    session.commitDurably();
    runner.announce(followers);
    runner.parts().resolver().lookAfter(telling);
  }
}
