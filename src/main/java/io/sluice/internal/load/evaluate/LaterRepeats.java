package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.RowContent;
import io.sluice.internal.load.source.Feed;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a delivery goes on to repeat a record that an operator has decided about. An
 * earlier row of its key then does not end that decision. The delivery is read for this only once
 * such a row has turned up.
 */
public final class LaterRepeats {
  private final LoadPlan plan;
  private final Session session;
  private final Supplier<Feed> delivery;
  private final ScratchFile scratch;
  private ScratchFile.@Nullable Texts lastPositions;

  public LaterRepeats(
      LoadPlan plan, Session session, Supplier<Feed> delivery, ScratchFile scratch) {
    this.plan = plan;
    this.session = session;
    this.delivery = delivery;
    this.scratch = scratch;
  }

  boolean comesAfter(HeldRecord decided, long position) {
    if (lastPositions == null) {
      lastPositions = read();
    }
    return lastPositions.count(Digests.of(RowContent.gistOf(decided, plan))) > position;
  }

  /** To be called when an operator may have decided about further records. */
  public void forget() {
    lastPositions = null;
  }

  private ScratchFile.Texts read() {
    SlotFilter decided = new SlotFilter();
    new QuarantineReader(session, plan.process())
        .forEachDecided(record -> decided.add(RowContent.gistOf(record, plan)));
    ScratchFile.Texts positions = scratch.newMap();
    try (Feed feed = delivery.get()) {
      for (List<LoadRow> chunk = feed.next(); !chunk.isEmpty(); chunk = feed.next()) {
        for (LoadRow candidate : chunk) {
          String gist = candidate.gist();
          if (decided.mayHave(gist)) {
            positions.put(Digests.of(gist), Long.toString(candidate.position));
          }
        }
      }
    }
    return positions;
  }
}
