package io.sluice.internal.run.pipeline;

import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.run.delivery.Continuation;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.DeliveryWriter;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunProgress;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * One run, as its kind sees it. The kind works in the run's session and commits only through {@link
 * #checkpoint}; what is left is committed together with the run's end. Not thread-safe.
 */
public final class Run {

  private final Setting setting;
  private final RunProgress progress;

  private final RunOrigin origin;

  private final long force;
  private final Instant startedAt;
  private final StringBuilder log = new StringBuilder();
  private final List<String> warnings = new ArrayList<>();
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private @Nullable Delivery delivery;
  private @Nullable String digest;
  private @Nullable String sha256;
  private @Nullable Long repeats;
  private @Nullable Supplier<Optional<Continuation>> continuation;
  private Counts counts;
  private Counts committed;
  private long position;
  private boolean sparesForce;

  /**
   * Where a run takes place.
   *
   * @param context null for a dry run
   * @param commits false if its caller commits or rolls back all that it has done
   */
  public record Setting(
      Database database,
      @Nullable CamelContext context,
      Clock clock,
      RunListener listener,
      BooleanSupplier stopping,
      boolean commits) {}

  public Run(Setting setting, RunOrigin origin, RunProgress start) {
    this.setting = setting;
    progress = start;

    this.origin = origin;

    counts = start.counts();
    committed = counts;
    position = start.position();
    delivery = origin.staged();
    startedAt = now();
    force = Triggers.latestForce(session(), process());
    if (start.predecessor() != null) {
      note(
          "takes over from run "
              + start.predecessor()
              + " after "
              + counts.selected()
              + " records");
    }
  }

  public long id() {
    return progress.run();
  }

  public String process() {
    return progress.process();
  }

  public Cause cause() {
    return origin.cause();
  }

  /** Which of its process's directions it is for. */
  public Optional<String> direction() {
    return Optional.ofNullable(origin.direction());
  }

  /** Whether {@code trigger --full} asks it to compare everything. */
  public boolean isFull() {
    return origin.triggers().stream().anyMatch(Triggers.Trigger::full);
  }

  /** Whether someone has asked for it, by a trigger or by an action on held records. */
  public boolean isRequested() {
    return origin.triggers().stream().anyMatch(trigger -> trigger.cause() == Cause.MANUAL);
  }

  /** Whether nothing but operators' actions on held records has asked for it. */
  public boolean isForChosenRecords() {
    return !origin.triggers().isEmpty()
        && origin.triggers().stream().allMatch(Triggers.Trigger::forRecords);
  }

  public Session session() {
    return progress.session();
  }

  /** Whether it is a dry run, which will be rolled back, and must send nothing. */
  public boolean isDry() {
    return setting.context() == null;
  }

  /** Not for a dry run, which has none. */
  public CamelContext context() {
    return Objects.requireNonNull(setting.context());
  }

  /** The quarantine for the records of its delivery, or without one for those that are held. */
  public Quarantine quarantine() {
    return new Quarantine(session(), process(), now(), delivery == null ? null : delivery.id());
  }

  public RunProgress progress() {
    return progress;
  }

  public Instant now() {
    return setting.clock().instant().truncatedTo(ChronoUnit.MICROS);
  }

  /** What it has staged, or has taken over from a failed run. */
  public Optional<Delivery> delivery() {
    return Optional.ofNullable(delivery);
  }

  /** The earlier delivery that its own continues, if any. */
  public Optional<Continuation> continuation() {
    if (continuation == null) {
      Optional<Continuation> found =
          delivery().flatMap(it -> Continuation.of(session(), process(), it));
      continuation = () -> found;
    }
    return continuation.get();
  }

  /** Whether it is for a file that has yet to be staged. */
  public boolean awaitsFile() {
    return origin.file() != null && delivery == null;
  }

  /** How many records of the delivery are done with. */
  public long position() {
    return position;
  }

  public Counts counts() {
    return counts;
  }

  public void count(Counts more) {
    counts = counts.plus(more);
  }

  /**
   * Keeps operators away from what the process holds, to the end of this transaction.
   *
   * @return a number that changes whenever one of them has acted
   */
  public long lock() {
    long edits = ProcessStates.lockForRun(session(), process());
    session().dialect().checkConstraintsAtOnce(session());
    return edits;
  }

  /** Whether {@code trigger --force} lets this delivery pass. Loading it uses that up. */
  public boolean isForced() {
    return force > 0;
  }

  /** Leaves the force to a later delivery, unless this run calls {@link #useUpForce}. */
  public void spareForce() {
    sparesForce = true;
  }

  public boolean sparesForce() {
    return sparesForce;
  }

  /** Takes effect with the next commit. The end of a run with a delivery does this by itself. */
  public void useUpForce() {
    Triggers.useUpForce(session(), process(), force);
  }

  /** Notes that so many records of the delivery are done with. */
  public void advance(long records) {
    position = records;
  }

  /** Commits the work so far, if a later run could go on from here, and tells whether it did. */
  public boolean checkpoint() {
    return checkpoint(session()::commit);
  }

  /**
   * Like {@link #checkpoint()}, for work that the next run does again if a crash of the database
   * undoes it: see {@link Session#commitLazily}. The end of the run makes it durable.
   */
  public boolean checkpointLazily() {
    return checkpoint(session()::commitLazily);
  }

  private boolean checkpoint(Runnable commit) {
    boolean resumable = setting.commits() && (delivery == null || delivery.stored());
    if (resumable) {
      progress.advance(position, counts);
      commit.run();
      committed = counts;
    }
    return resumable;
  }

  /** Shows progress, and gives up if Sluice is being stopped. */
  public void showProgress(long done, long total) {
    giveUpIfStopping();
    setting.listener().progressed(process(), done, total);
  }

  /** Fails the run if Sluice is being stopped. The next start goes on from its last commit. */
  public void giveUpIfStopping() {
    if (isStopping()) {
      throw RunException.failed("Sluice was stopped; the next start goes on from here");
    }
  }

  boolean isStopping() {
    return setting.stopping().getAsBoolean();
  }

  /** Records what the file contains, and skips it if such a one has loaded and may not again. */
  public void identify(String contentDigest, boolean mayRepeat) {
    digest = contentDigest;
    Optional<Deliveries.Earlier> earlier =
        Deliveries.loadedWith(session(), process(), contentDigest);
    if (earlier.isPresent() && !mayRepeat && position == 0) {
      repeats = earlier.get().id();
      throw RunException.skipped(
          "it has the same content as "
              + earlier.get().name()
              + "; \"repeats: load\" would load it again");
    }
  }

  /** Notes that it skips rows since that delivery has brought them. */
  public void repeats(@Nullable Long earlier) {
    repeats = earlier;
  }

  /** Notes the digest of its delivery's bytes. */
  public void sha256(String hex) {
    sha256 = hex;
  }

  /** Adds a line to the run's own log. */
  public void note(String line) {
    log.append(now().truncatedTo(ChronoUnit.MILLIS))
        .append(' ')
        .append(Secrets.mask(line))
        .append('\n');
  }

  /** Adds to the run's message what its counts alone would hide. */
  public void warn(String warning) {
    note(warning);
    warnings.add(warning);
  }

  /** Has something closed when the run's route is through, however that ends. */
  public void onClose(Runnable closer) {
    closers.push(closer);
  }

  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  public RunReport report(RunStatus status, @Nullable String reason) {
    Counts lasting =
        switch (status) {
          case DONE -> counts;
          case FAILED -> committed;
          default -> Counts.NONE;
        };
    String message = reason != null || warnings.isEmpty() ? reason : String.join("; ", warnings);
    return new RunReport(
        id(), process(), cause(), origin.source(), status, lasting, startedAt, now(), message);
  }

  void staged(Delivery staged) {
    delivery = staged;
    continuation = null;
    position = 0;
  }

  Setting setting() {
    return setting;
  }

  public RunOrigin origin() {
    return origin;
  }

  public DeliveryWriter.Identity identity() {
    return new DeliveryWriter.Identity(sha256, digest, repeats);
  }

  /** The id that its delivery has or will have, which a retry keeps. */
  public long deliveryId() {
    return delivery != null ? delivery.id() : Objects.requireNonNullElse(origin.retried(), id());
  }

  /** The same once it has ended. A retry whose file has changed meanwhile is still to come. */
  public long deliveryId(RunStatus outcome) {
    return delivery == null && outcome == RunStatus.SKIPPED ? id() : deliveryId();
  }

  public String log() {
    return log.toString();
  }
}
