package io.sluice.internal.packaging.correction;

import io.sluice.internal.packaging.queue.BlockedKey;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import java.util.List;
import java.util.Optional;

/** Cancels the messages of discarded records, so that the later ones with their keys go on. */
record DiscardedKeysPass(Run run) implements Pass<BlockedKey, List<BlockedKey>> {
  private static final int KEYS_A_CHUNK = 1000;

  @Override
  public Source<BlockedKey> open() {
    return () -> {
      run.lock();
      return new BlockedKeys(run.session(), run.process()).withDiscardedRecord(KEYS_A_CHUNK);
    };
  }

  @Override
  public List<BlockedKey> evaluate(List<BlockedKey> keys) {
    return keys;
  }

  @Override
  public Applied apply(List<BlockedKey> keys) {
    MessageWithdrawal withdrawal = new MessageWithdrawal(run.session(), run.process(), run.now());
    keys.forEach(key -> withdrawal.cancelDiscarded(key.name()));
    return Applied.NOTHING;
  }

  /** Frees the lock of the last read, since the next pass must take the intake lock before it. */
  @Override
  public Optional<Pass<?, ?>> conclude(Counts counts) {
    run.checkpoint();
    return Optional.empty();
  }
}
