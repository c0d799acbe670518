package io.sluice.guard;

import io.sluice.run.Cause;
import io.sluice.run.Counts;
import io.sluice.run.Failures;
import io.sluice.run.Layer;
import io.sluice.run.Outages;
import io.sluice.run.OutsideRun;
import io.sluice.run.RunException;
import io.sluice.run.RunStatus;
import io.sluice.store.StoreException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One message that the consumer of a guarded route has received, which makes one run. */
final class MessageRun extends Passage {
  /** Tells the sender of a message that it has been held. */
  static final String HELD_HEADER = "SluiceHeld";

  private static final Logger LOG = LoggerFactory.getLogger(MessageRun.class);
  private static final int BITS_FOR_PARTS = 40;

  private final OutsideRun run;
  private final Arrival arrival;
  private final Progress progress;
  private final Bookkeeper books;
  private final AtomicLong splits = new AtomicLong();

  /** The records of a parallel split may outlast its time-out. */
  private final ReadWriteLock inHand = new ReentrantReadWriteLock();

  private boolean saveIsPlanned;

  private MessageRun(GuardedRoute route, OutsideRun run, Arrival arrival) {
    super(route, run.session(), arrival.identity() != null);
    this.run = run;
    this.arrival = arrival;
    progress = new Progress(run, route.name(), arrival.identity());
    books = new Bookkeeper(run, route.name(), arrival.file());
  }

  /** Makes a run of an exchange, which fails if the run does. */
  static void take(GuardedRoute route, Exchange exchange, Arrival arrival, Consumer<Course> steps) {
    Lock shared = route.process().turn().readLock();
    try (OutsideRun run = route.installation().beginRun(route.name(), arrival.file())) {
      shared.lockInterruptibly();
      try {
        new MessageRun(route, run, arrival).conduct(exchange, steps);
      } finally {
        shared.unlock();
      }
    } catch (StoreException e) {
      refuse(route, exchange, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      refuse(route, exchange, e);
    }
  }

  /** Fails a message for which no run could begin. */
  static void refuse(GuardedRoute route, Exchange exchange, Exception failure) {
    String reason = Failures.reasonOf(failure);
    LOG.error("{} cannot go on for now: {}", route.name(), reason);
    route.installation().failed(route.name(), reason);
    Exchanges.abort(exchange, failure);
  }

  private void conduct(Exchange exchange, Consumer<Course> steps) {
    try {
      if (!resume()) {
        return;
      }
      Course start = Course.startOf(this);
      steps.accept(start);
      Exception exception = exchange.getException();
      if (exception != null) {
        fail(blame().of(exception, start));
      }
      conclude();
    } catch (RuntimeException e) {
      fail(e);
    } catch (Error e) {
      end();
      run.fail(e.toString());
      throw e;
    } finally {
      end();
    }
    Blame.Failure failure = failure();
    if (failure != null) {
      run.fail(failure.sentence());
      Exchanges.abort(exchange, failure.exception());
    }
  }

  /** Goes on from where an earlier run stopped. False if that has finished the message. */
  private boolean resume() {
    progress.read();
    if (progress.isComplete()) {
      run.finish(RunStatus.SKIPPED, Counts.NONE, arrival.whyRepeated());
      return false;
    }
    progress
        .takeOver()
        .ifPresent(
            counts -> {
              books.count(counts);
              run.commit(counts);
            });
    return true;
  }

  private void conclude() {
    inHand.writeLock().lock();
    try {
      synchronized (transaction()) {
        try {
          if (failure() == null) {
            finish();
          } else if (hasUnsaved() && !transaction().isWhole() && !transaction().isLost()) {
            commit();
          }
        } finally {
          end();
        }
      }
    } finally {
      inHand.writeLock().unlock();
    }
  }

  private void finish() {
    write();
    progress.complete();
    String message =
        Stream.concat(ignoredFailures().stream(), books.warning().stream())
            .collect(Collectors.joining("; "));
    if (arrival.file() == null && books.counts().selected() == 0 && message.isEmpty()) {
      // A poll that finds no record is not worth a row.
      run.finishUnrecorded();
    } else {
      run.finish(RunStatus.DONE, books.counts(), message.isEmpty() ? null : message);
    }
    committed();
  }

  private void write() {
    transaction().requireSound();
    books.write();
    takeStarts().forEach(start -> run.owe(start.process(), Cause.MANUAL, start.full()));
    saved();
  }

  @Override
  void commit() {
    write();
    if (!transaction().isWhole()) {
      progress.write();
    }
    run.commit(books.counts());
    committed();
  }

  @Override
  long enterSplit(Step split) {
    if (!split.route().equals(route().name())) {
      return splits.get();
    }
    if (split.needsEveryPart()) {
      transaction().keepWhole();
    }
    return splits.incrementAndGet();
  }

  /** Whatever the step starts or tells may look for the records so far. */
  @Override
  void beforeStep(Course course) {
    synchronized (transaction()) {
      if (hasUnsaved() && failure() == null) {
        save(course.layer());
      }
    }
  }

  /** Takes one record through the route. Its exchange fails only if the run does. */
  void record(Top top, Course outer, Exchange exchange) {
    inHand.readLock().lock();
    try {
      long number = numberOf(top, outer, exchange);
      if (isOver()) {
        Exchanges.abort(exchange, RunException.failed("the split ended before this part began"));
      } else if (progress.has(number)) {
        Course.put(exchange, Course.Mark.LEFT_OUT);
      } else if (arrival.mayBeLeft() && route().installation().isStopping()) {
        fail(RunException.failed("Sluice was stopped; the next start goes on from here"));
      } else if (failure() == null) {
        attempt(top, outer, exchange, number);
      }
    } catch (RuntimeException e) {
      fail(e);
    } finally {
      inHand.readLock().unlock();
    }
    Optional.ofNullable(failure()).ifPresent(it -> Exchanges.abort(exchange, it.exception()));
  }

  private static long numberOf(Top top, Course course, Exchange exchange) {
    long part =
        !top.isMessage()
                && exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) instanceof Integer index
            ? index
            : 0;
    return (course.split() << BITS_FOR_PARTS) | part;
  }

  private void attempt(Top top, Course outer, Exchange exchange, long number) {
    Attempt attempt = new Attempt(outer, exchange);
    Layer around = Objects.requireNonNull(attempt.layer().parent);
    Blame.Failure failure =
        attempt.run(top).filter(it -> !outer.isCaught(it.exception())).orElse(null);
    Parcel parcel = failure == null ? null : parcelOf(top, attempt, failure);
    synchronized (transaction()) {
      boolean passed = failure == null;
      settle(attempt, passed);
      if (passed) {
        books.pass(Slots.of(top.name(), attempt.key()));
        start(attempt.starts());
      } else if (failure != null && parcel != null) {
        books.hold(parcel, attempt.key(), failure.error());
      } else {
        return;
      }
      progress.add(number);
      if (around != transaction().root()) {
        // The author's own transaction spans the records.
        transaction().keepWhole();
      }
      if ((isDueAfter(attempt) || books.isFull()) && !top.isMessage()) {
        save(around);
      } else if (!top.isMessage()) {
        saveSoon();
      }
    }
    if (parcel != null) {
      attempt.setAside();
      exchange.getMessage().setHeader(HELD_HEADER, true);
      Course.put(exchange, Course.Mark.LEFT_OUT);
    }
  }

  /** What is to be held of a record that has failed, or null if it fails the run instead. */
  private @Nullable Parcel parcelOf(Top top, Attempt attempt, Blame.Failure failure) {
    if (transaction().isLost()
        || failure.course().disposition() == Disposition.FAIL
        || Outages.isOutage(failure.exception())) {
      fail(failure);
      return null;
    }
    try {
      return attempt.copy().parcel(top.name());
    } catch (UnstorableException e) {
      fail(
          new IllegalStateException(
              "a record cannot be held, since its body cannot be stored: %s. It was to be held because %s"
                  .formatted(e.getMessage(), failure.sentence()),
              failure.exception()));
      return null;
    }
  }

  /** The next record may stall, and those before it should neither wait for it nor keep locks. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure loses the transaction, and so the run.
  private void saveSoon() {
    if (!saveIsPlanned && !route().timer().isShutdown()) {
      saveIsPlanned = true;
      route().timer().schedule(this::saveAsPlanned, COMMIT_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void saveAsPlanned() {
    synchronized (transaction()) {
      saveIsPlanned = false;
      if (!isOver()) {
        beforeStep(Course.startOf(this));
      }
    }
  }

  private void save(Layer layer) {
    try {
      if (!transaction().isWhole() && layer == transaction().root()) {
        if (transaction().tryEnter(layer)) {
          commit();
        }
      } else if (books.isFull() && transaction().tryEnter(layer)) {
        books.write();
      }
    } catch (RuntimeException e) {
      transaction().lose(e);
    }
  }
}
