package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.message.RouteState;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The pass of a retry: reads held records, restores their exchanges, and sends them through the
 * route.
 */
public final class RetryPass implements Pass<HeldRecord, List<RestoredRecord>> {
  private static final int PAGE_RECORDS = 200;

  private final Run run;
  private final RouteState state;
  private final Supplier<RetryTarget> target;
  private long lastRequested;

  /** The target is asked for only if a record is held, and throws if this node lacks the route. */
  public RetryPass(Run run, RouteState state, Supplier<RetryTarget> target) {
    this.run = run;
    this.state = state;
    this.target = target;
  }

  /** A retry has effects, so an operator's action on some records does not send the others too. */
  @Override
  public Source<HeldRecord> open() {
    // A message that is running may be about to hold a record.
    withoutMessages(() -> {});
    return run.isForChosenRecords()
        ? this::nextRequested
        : Source.ofHeld(run.session(), run.process(), PAGE_RECORDS);
  }

  private List<HeldRecord> nextRequested() {
    List<HeldRecord> page = new ArrayList<>();
    long characters = 0;
    for (long id : RetryRequests.open(run.session(), run.process(), lastRequested, PAGE_RECORDS)) {
      HeldRecord record = QuarantineReader.find(run.session(), id).orElseThrow();
      page.add(record);
      lastRequested = id;
      characters += record.holding().content().length();
      if (characters > QuarantineReader.PAGE_CHARACTERS) {
        break;
      }
    }
    return page;
  }

  @Override
  public List<RestoredRecord> evaluate(List<HeldRecord> page) {
    RecordRestorer restorer = new RecordRestorer(target.get().route(), run.session());
    return page.stream().map(restorer::restore).toList();
  }

  /** Counts and commits by itself, since a record that cannot be undone has to commit at once. */
  @Override
  public Applied apply(List<RestoredRecord> page) {
    withoutMessages(() -> new RetryTransaction(target.get(), state.numbers(), run).retry(page));
    return Applied.NOTHING;
  }

  /** An old record must not overwrite a newer one that a message is bringing. */
  private void withoutMessages(Runnable work) {
    // This frees the process's row, which a running message may need in order to end.
    run.session().commit();
    state.withoutMessages(work);
  }
}
