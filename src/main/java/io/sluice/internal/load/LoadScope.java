package io.sluice.internal.load;

import io.sluice.internal.load.evaluate.LaterRepeats;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.Feed;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The records that some passes go through, and the run in which they do.
 *
 * @param delivery null for the records that are held
 * @param feed opens the records anew for each pass
 * @param later looks ahead in the delivery
 */
public record LoadScope(
    LoadPlan plan,
    Run run,
    @Nullable Delivery delivery,
    Supplier<Feed> feed,
    @Nullable LaterRepeats later,
    ScratchFile scratch) {

  /** Its first pass. */
  LoadPass start() {
    boolean surveys = delivery == null ? plan.linksRows() : plan.surveysDeliveries();
    if (surveys) {
      return new SurveyPass(this);
    }
    return delivery == null || plan.streamsDeliveries()
        ? new StreamingPass(this)
        : new AtomicPass(this, null);
  }

  /** Shows how far a pass has come. What is held is not counted first, so it shows nothing. */
  void pulse(List<LoadRow> chunk) {
    run.pulse(
        delivery == null ? 0 : chunk.get(chunk.size() - 1).position,
        delivery == null ? 0 : delivery.records());
  }

  /** A run that has a delivery too counts only those of the held records that leave. */
  void count(Counts counts) {
    run.count(delivery == null && run.delivery().isPresent() ? counts.withoutHeld() : counts);
  }
}
