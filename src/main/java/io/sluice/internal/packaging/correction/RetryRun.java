package io.sluice.internal.packaging.correction;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The run of a package process that a trigger causes. It frees the keys of discarded records, and
 * hands held ones back to the packaging job: first those that operators have retried or fixed, and
 * then all others, unless nothing but operators' actions has triggered it.
 */
public final class RetryRun implements RunPlan {
  private static final int RECORDS_A_CHUNK = 100;

  private final PackageDefinition definition;
  private final MessageParser parser;
  private final Run run;
  private final Set<Long> requested = new HashSet<>();
  private long handedBack;

  public RetryRun(PackageDefinition definition, MessageParser parser, Run run) {
    this.definition = definition;
    this.parser = parser;
    this.run = run;
  }

  @Override
  public List<Supplier<Optional<Pass<?, ?>>>> stage() {
    return List.of(
        () -> Optional.of(new DiscardedKeysPass(run)), this::overRequested, this::overAll);
  }

  /** A record whose discard has been taken back blocks no key, so only this pass finds it. */
  private Optional<Pass<?, ?>> overRequested() {
    return Optional.of(
        new HeldMessagesPass(
            after -> RetryRequests.open(run.session(), run.process(), after, RECORDS_A_CHUNK),
            ids -> {
              requested.addAll(ids);
              retry(ids);
            }));
  }

  /** Leaves out the records that the job holds meanwhile, since those have just been tried. */
  private Optional<Pass<?, ?>> overAll() {
    if (run.isForChosenRecords()) {
      return Optional.empty();
    }
    BlockedKeys blockedKeys = new BlockedKeys(run.session(), run.process());
    long newest = blockedKeys.newestRecord();
    return Optional.of(
        new HeldMessagesPass(
            after -> blockedKeys.recordsBetween(after, newest, RECORDS_A_CHUNK),
            ids -> retry(ids.stream().filter(id -> !requested.contains(id)).toList())));
  }

  private void retry(List<Long> ids) {
    HeldMessageRetry retry = new HeldMessageRetry(definition, parser, run);
    for (long id : ids) {
      handedBack += retry.retry(id) ? 1 : 0;
    }
  }

  @Override
  public void conclude() {
    if (handedBack > 0) {
      run.warn(handedBack + " held, to be tried again");
    }
  }
}
