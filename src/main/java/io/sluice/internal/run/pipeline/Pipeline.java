package io.sluice.internal.run.pipeline;

import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one run through its passes: read a chunk, evaluate it, apply it, and commit it with its
 * counts and its position. The route of the run's kind calls these steps through {@link
 * PipelineSteps}. Not thread-safe.
 */
public final class Pipeline {
  private final Run run;
  private final RunPlan plan;
  private final Deque<Supplier<Optional<Pass<?, ?>>>> coming = new ArrayDeque<>();
  private @Nullable OpenPass<?, ?> current;
  private Counts counts = Counts.NONE;
  private boolean concluded;

  private record OpenPass<R, E>(Pass<R, E> pass, Source<R> source, UncommittedChunks uncommitted) {
    static <R, E> OpenPass<R, E> of(Pass<R, E> pass) {
      return new OpenPass<>(pass, pass.open(), new UncommittedChunks());
    }

    Chunk<R, E> read() {
      return new Chunk<>(pass, source.next());
    }

    /** A reader that is slow may be waiting for someone who waits for this transaction. */
    boolean mayPutOffCommit() {
      return uncommitted.hasRoom() && pass.mayShareCommit() && source.awaitNext();
    }
  }

  public Pipeline(Run run, RunPlan plan) {
    this.run = run;
    this.plan = plan;
  }

  /** Does what a route without steps of its own does, where there is no Camel context. */
  public void runDirectly() {
    stage();
    for (Chunk<?, ?> chunk = read(); chunk != null; chunk = read()) {
      commit(chunk.evaluate().apply());
    }
    conclude();
  }

  /** What a kind's own steps need for the run as a whole. */
  public RunPlan plan() {
    return plan;
  }

  void stage() {
    try {
      coming.addAll(plan.stage());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Also for a delivery that is taken over, whose first run may have died just after staging.
    if (run.position() == 0) {
      BrokenLines.supersede(run);
    }
  }

  /** The next chunk of this pass or of a later one; null after the last. */
  @Nullable Chunk<?, ?> read() {
    while (current != null || !coming.isEmpty()) {
      if (current == null || current.uncommitted().isEmpty()) {
        run.giveUpIfStopping();
      }
      if (current == null) {
        coming.remove().get().ifPresent(this::open);
        continue;
      }
      OpenPass<?, ?> open = current;
      Chunk<?, ?> chunk = open.read();
      if (!open.uncommitted().isEmpty() && !chunk.mayJoin()) {
        commitChunks(open);
      }
      if (!chunk.records().isEmpty()) {
        return chunk;
      }
      end(open.pass());
    }
    return null;
  }

  private void open(Pass<?, ?> pass) {
    current = OpenPass.of(pass);
    counts = Counts.NONE;
    // The source may use what the pass has asked the run to close, so it has to close before that.
    run.onClose(this::closeSource);
  }

  private void end(Pass<?, ?> pass) {
    closeSource();
    Optional<Pass<?, ?>> follower = pass.conclude(counts);
    if (follower.isEmpty() && !pass.commitsEachChunk()) {
      run.count(counts);
    }
    follower.ifPresent(this::open);
  }

  private void closeSource() {
    OpenPass<?, ?> open = current;
    current = null;
    if (open != null) {
      open.source().close();
    }
  }

  boolean hasChunk() {
    return current != null;
  }

  public void commit(Applied applied) {
    counts = counts.plus(applied.counts());
    OpenPass<?, ?> open = Objects.requireNonNull(current);
    if (open.pass().commitsEachChunk()) {
      run.count(applied.counts());
      applied.position().ifPresent(run::advance);
      open.uncommitted().add();
      if (!run.isStopping() && open.mayPutOffCommit()) {
        return;
      }
      commitChunks(open);
    }
    if (applied.position().isPresent()) {
      run.showProgress(applied.position().getAsLong(), run.delivery().orElseThrow().records());
    } else {
      run.showProgress(run.counts().selected(), 0);
    }
  }

  private void commitChunks(OpenPass<?, ?> open) {
    Counts rest = open.pass().beforeCommit();
    counts = counts.plus(rest);
    run.count(rest);
    if (open.pass().commitsLazily()) {
      run.checkpointLazily();
    } else {
      run.checkpoint();
    }
    open.uncommitted().clear();
  }

  void conclude() {
    if (current == null && coming.isEmpty()) {
      plan.conclude();
      concluded = true;
    }
  }

  /** A route that stops early for a reason of its own must not pass for a finished run. */
  public void requireConcluded() {
    if (!concluded) {
      throw RunException.failed("the route stopped before the last chunk");
    }
  }

  @Override
  public String toString() {
    return "run " + run.id() + " of " + run.process();
  }
}
