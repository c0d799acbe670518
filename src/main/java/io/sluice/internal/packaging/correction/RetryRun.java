package io.sluice.internal.packaging.correction;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.queue.BlockedKey;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.packaging.queue.QueuePositions;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The run of a package process that a trigger causes. It frees the keys of discarded records, and
 * hands held ones back to the packaging job: first those that operators have retried or fixed, and
 * then all others, unless nothing but operators' actions has triggered it.
 */
public final class RetryRun implements RunPlan {
  private static final int KEYS_A_CHUNK = 1000;
  private static final int RECORDS_A_CHUNK = 100;

  private final PackageDefinition definition;
  private final MessageParser parser;
  private final Run run;
  private final BlockedKeys blockedKeys;
  private final Set<Long> requested = new HashSet<>();
  private long handedBack;

  /**
   * A pass that has nothing to evaluate ahead. A held record is read when it is its turn, since it
   * may be large, and an earlier one may change what is to become of it.
   */
  private record ActionPass<T>(Run run, Source<T> source, Consumer<List<T>> action)
      implements Pass<T, List<T>> {

    @Override
    public Source<T> open() {
      return source;
    }

    @Override
    public List<T> evaluate(List<T> chunk) {
      return chunk;
    }

    @Override
    public Applied apply(List<T> chunk) {
      action.accept(chunk);
      return Applied.NOTHING;
    }

    /** Frees any lock of the last read, since the next pass must take the intake lock before it. */
    @Override
    public Optional<Pass<?, ?>> conclude(Counts counts) {
      run.checkpoint();
      return Optional.empty();
    }
  }

  public RetryRun(PackageDefinition definition, MessageParser parser, Run run) {
    this.definition = definition;
    this.parser = parser;
    this.run = run;
    blockedKeys = new BlockedKeys(run.session(), run.process());
  }

  @Override
  public List<Supplier<Optional<Pass<?, ?>>>> stage() {
    return List.of(this::overDiscarded, this::overRequested, this::overAll);
  }

  /** Cancels the messages of discarded records, so that the later ones with their keys go on. */
  private Optional<Pass<?, ?>> overDiscarded() {
    Source<BlockedKey> keys =
        () -> {
          new QueuePositions(run.session(), run.process()).lockProcess();
          return blockedKeys.withDiscardedRecord(KEYS_A_CHUNK);
        };
    return Optional.of(new ActionPass<>(run, keys, this::cancel));
  }

  private void cancel(List<BlockedKey> keys) {
    MessageWithdrawal withdrawal = new MessageWithdrawal(run.session(), run.process(), run.now());
    keys.forEach(key -> withdrawal.cancelDiscarded(key.name()));
  }

  /** A record whose discard has been taken back blocks no key, so only this pass finds it. */
  private Optional<Pass<?, ?>> overRequested() {
    Source<Long> ids =
        pages(after -> RetryRequests.open(run.session(), run.process(), after, RECORDS_A_CHUNK));
    return Optional.of(new ActionPass<>(run, ids, chunk -> retry(chunk, requested::add)));
  }

  /** Leaves out the records that the job holds meanwhile, since those have just been tried. */
  private Optional<Pass<?, ?>> overAll() {
    if (run.isForChosenRecords()) {
      return Optional.empty();
    }
    long newest = blockedKeys.newestRecord();
    Source<Long> ids = pages(after -> blockedKeys.recordsBetween(after, newest, RECORDS_A_CHUNK));
    return Optional.of(
        new ActionPass<>(run, ids, chunk -> retry(chunk, id -> !requested.contains(id))));
  }

  /** Each page has the next ids above the last one of the page before. */
  private static Source<Long> pages(LongFunction<List<Long>> pageAfter) {
    AtomicLong last = new AtomicLong();
    return () -> {
      List<Long> ids = pageAfter.apply(last.get());
      ids.forEach(last::set);
      return ids;
    };
  }

  private void retry(List<Long> ids, Predicate<Long> isUntried) {
    HeldMessageRetry retry = new HeldMessageRetry(definition, parser, run);
    for (long id : ids) {
      if (isUntried.test(id) && retry.retry(id)) {
        handedBack++;
      }
    }
  }

  @Override
  public void conclude() {
    if (handedBack > 0) {
      run.warn(handedBack + " held, to be tried again");
    }
  }
}
