package io.sluice.internal.load;

import io.sluice.internal.load.evaluate.LaterRepeats;
import io.sluice.internal.load.evaluate.ValidatedRows;
import io.sluice.internal.load.overlap.EarlierFiles;
import io.sluice.internal.load.overlap.SplitFile;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.DeliveredRows;
import io.sluice.internal.load.source.Feed;
import io.sluice.internal.load.source.FeedAhead;
import io.sluice.internal.load.source.LoadInput;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Chunks;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of a load: the passes over its delivery, if any, and then those over what is held. */
public final class LoadRun {
  private final LoadPlan plan;
  private final LoadInput sender;
  private final Run run;
  private final Database database;
  private final Settings settings;
  private final ScratchFile scratch = new ScratchFile();
  private boolean rechecks;
  private @Nullable EarlierFiles earlier;
  private @Nullable LoadPass pass;
  private @Nullable Feed feed;
  private @Nullable Chunks<LoadChunk> chunks;

  LoadRun(LoadPlan plan, LoadInput sender, Run run, Database database, Settings settings) {
    this.settings = settings;
    this.plan = plan;
    this.sender = sender;
    this.run = run;
    this.database = database;
    rechecks = run.cause() != Cause.FILE;
    run.onClose(scratch::close);
    run.onClose(this::closeFeed);
  }

  void stage() {
    stageDelivery();
    Delivery delivery = run.delivery().orElse(null);
    earlier = delivery == null ? null : new EarlierFiles(plan, sender, run, delivery);
    boolean published =
        delivery != null && run.position() > 0 && run.position() == delivery.records();
    if (delivery == null || published) {
      turnToHeld();
    } else {
      long from = run.position();
      LaterRepeats later =
          new LaterRepeats(
              plan, run.session(), () -> new DeliveredRows(plan, sender, delivery, from), scratch);
      LoadScope scope =
          new LoadScope(plan, run, delivery, () -> feedOf(delivery, from), later, scratch);
      // Passes over a whole delivery would take the part that is left for all of it.
      pass = from == 0 ? scope.start() : new StreamingPass(scope);
    }
  }

  private void stageDelivery() {
    boolean isNewFile = run.awaitsFile();
    SplitFile split = new SplitFile(plan, sender);
    try {
      sender.stage(run);
    } catch (RunException ended) {
      throw ended.status() == RunStatus.REJECTED
          ? split.joinRejected(run, settings).orElse(ended)
          : ended;
    }
    RunException joined = isNewFile ? split.joinStaged(run, settings).orElse(null) : null;
    if (joined != null) {
      throw joined;
    }
  }

  private Feed feedOf(Delivery delivery, long from) {
    Feed records =
        Objects.requireNonNull(earlier).settle(new DeliveredRows(plan, sender, delivery, from));
    if (delivery.records() <= plan.chunkRows()) {
      return records;
    }
    // A second session must not come to wait for a lock that this one keeps from chunk to chunk.
    boolean commitsEachChunk = delivery.stored() && plan.streamsDeliveries();
    return new FeedAhead(
        commitsEachChunk ? new ValidatedRows(plan, records, database.session()) : records);
  }

  private void turnToHeld() {
    if (earlier != null) {
      earlier.loaded();
      earlier = null;
    }
    boolean due = rechecks && new QuarantineReader(run.session(), plan.process()).holdsAny();
    rechecks = false;
    pass = due ? new LoadScope(plan, run, null, this::feedOfHeld, null, scratch).start() : null;
  }

  /** Another session can read ahead only where this one has nothing uncommitted that matters. */
  private Feed feedOfHeld() {
    if (run.delivery().isPresent() || plan.linksRows()) {
      return Feed.ofHeld(plan, run.session());
    }
    Session reading = database.session();
    return new FeedAhead(new ValidatedRows(plan, Feed.ofHeld(plan, reading), reading));
  }

  boolean hasPass() {
    return pass != null;
  }

  Chunks<LoadChunk> chunks() {
    LoadPass current = Objects.requireNonNull(pass);
    Feed opened = current.open();
    feed = opened;
    chunks = run.chunks(() -> nextChunk(current, opened));
    return chunks;
  }

  private static Optional<LoadChunk> nextChunk(LoadPass pass, Feed feed) {
    List<LoadRow> candidates = pass.isCutShort() ? List.of() : feed.next();
    return candidates.isEmpty() ? Optional.empty() : Optional.of(new LoadChunk(pass, candidates));
  }

  void concludePass() {
    Objects.requireNonNull(chunks).requireExhausted();
    closeFeed();
    pass = Objects.requireNonNull(pass).conclude().orElse(null);
    if (pass == null) {
      turnToHeld();
    }
  }

  private void closeFeed() {
    Feed open = feed;
    feed = null;
    chunks = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public String toString() {
    return "run " + run.id() + " of " + plan.process();
  }
}
