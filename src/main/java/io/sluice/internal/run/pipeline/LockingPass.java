package io.sluice.internal.run.pipeline;

import io.sluice.internal.run.state.Counts;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Has each chunk of a pass evaluated and applied under the lock of the process, so that operators
 * act only between two chunks. A pass over held records ends when one has acted, since the records
 * that it has read may be outdated, and the action has triggered another run.
 */
public final class LockingPass<R, E> implements Pass<R, Optional<E>> {
  private final Run run;
  private final boolean overHeld;
  private final Pass<R, E> pass;
  private long edits;
  private boolean locked = true;
  private boolean cutShort;

  /** The pass is made under the lock, since it may read the quarantine at once. */
  public LockingPass(Run run, boolean overHeld, Supplier<Pass<R, E>> pass) {
    this.run = run;
    this.overHeld = overHeld;
    edits = run.lock();
    this.pass = pass.get();
  }

  @Override
  public Source<R> open() {
    return pass.open().until(() -> cutShort);
  }

  @Override
  public Optional<E> evaluate(List<R> chunk) {
    long latest = locked ? edits : run.lock();
    locked = false;
    if (latest != edits) {
      edits = latest;
      pass.operatorHasActed();
      cutShort = overHeld;
    }
    return cutShort ? Optional.empty() : Optional.of(pass.evaluate(chunk));
  }

  @Override
  public Applied apply(Optional<E> chunk) {
    return chunk.map(pass::apply).orElse(Applied.NOTHING);
  }

  @Override
  public boolean commitsLazily() {
    return pass.commitsLazily();
  }

  @Override
  public boolean mayShareCommit() {
    return pass.mayShareCommit();
  }

  @Override
  public boolean mayJoin(List<R> chunk) {
    locked = pass.mayJoin(chunk);
    return locked;
  }

  @Override
  public Counts beforeCommit() {
    return pass.beforeCommit();
  }

  @Override
  public Optional<Pass<?, ?>> conclude(Counts counts) {
    if (cutShort) {
      run.note("an operator has changed what is held, so the next run checks the rest");
    }
    return pass.conclude(counts);
  }
}
