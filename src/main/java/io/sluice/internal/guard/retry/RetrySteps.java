package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.message.RouteState;
import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The steps that the route template {@code sluice-route} names. */
public final class RetrySteps {
  private static final int PAGE_RECORDS = 200;

  /** A run that retries what a route holds. */
  public static final class Retrial {
    private final Supplier<RetryTarget> route;
    private final RouteState state;
    private final Run run;

    public Retrial(Supplier<RetryTarget> route, RouteState state, Run run) {
      this.route = route;
      this.state = state;
      this.run = run;
    }
  }

  /** Some held records, oldest first. */
  public record Page(Retrial retrial, List<Long> ids) {}

  public RetrySteps() {}

  /** A retry has effects, so acting on some records does not send the others through as well. */
  public Iterator<Page> pages(Retrial retrial) {
    Run run = retrial.run;
    HeldPages all = new HeldPages(run.session(), run.process(), PAGE_RECORDS);
    Function<Long, List<Long>> after =
        last ->
            run.isForChosenRecords()
                ? RetryRequests.open(run.session(), run.process(), last, PAGE_RECORDS)
                : all.next().stream().map(HeldRecord::id).toList();
    // A message that is in hand may be about to hold a record.
    alone(retrial, () -> {});
    return Stream.iterate(
            after.apply(0L), ids -> !ids.isEmpty(), ids -> after.apply(ids.get(ids.size() - 1)))
        .map(ids -> new Page(retrial, ids))
        .iterator();
  }

  public void retry(Page page) {
    Retrial retrial = page.retrial();
    Run run = retrial.run;
    run.pulse(0, 0);
    alone(retrial, () -> new RecordRetry(retrial.route.get(), run).retry(page.ids()));
  }

  /** An old record must not overwrite a newer one that is on its way. */
  private static void alone(Retrial retrial, Runnable work) {
    // The process's row is free meanwhile, since a message in hand may need it to end.
    retrial.run.session().commit();
    retrial.state.withoutMessages(work);
  }
}
