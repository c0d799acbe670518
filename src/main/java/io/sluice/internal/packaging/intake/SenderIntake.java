package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Mode;
import io.sluice.internal.packaging.delivery.PackagingJob;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.RollingRun;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.DaemonThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Takes in what senders hand to one process on this node. One thread does the writing, so those who
 * come while it commits share the next commit. Thread-safe.
 */
public final class SenderIntake {
  private static final int MOST_MESSAGES_A_COMMIT = 10_000;
  private static final long MOST_BYTES_A_COMMIT = 8_000_000;
  private static final long IDLE_MILLIS = 1000;

  private final PackageDefinition definition;
  private final Database database;
  private final PackagingJob job;
  private final RollingRun shift;
  private final BlockingQueue<Submission> waiting = new LinkedBlockingQueue<>();
  private boolean staffed;
  private boolean worked;

  private record Submission(List<IncomingMessage> arrivals, CompletableFuture<Recorded> result) {}

  private record Recorded(MessageReceipt receipt, long place) {}

  public SenderIntake(PackageDefinition definition, Installation installation, PackagingJob job) {
    this.definition = definition;
    this.job = job;
    database = installation.processes().database();
    shift = installation.shiftOf(definition.name());
  }

  /**
   * Returns once the messages are durable.
   *
   * @throws RejectedExecutionException if they may not be, so that the sender has to send them
   *     again
   */
  public MessageReceipt take(List<IncomingMessage> arrivals) throws InterruptedException {
    if (arrivals.isEmpty()) {
      return MessageReceipt.NONE;
    } else if (job.isCaller()) {
      throw new RefusedException("A process cannot deliver to itself.");
    }
    Submission submission = new Submission(arrivals, new CompletableFuture<>());
    submit(submission);
    try {
      Recorded recorded = submission.result().get();
      if (definition.mode() == Mode.SINGLY) {
        job.awaitTaken(recorded.place());
      }
      return recorded.receipt();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      throw new RejectedExecutionException(
          definition.name() + " could not take the message: " + Failures.reasonOf(cause), cause);
    }
  }

  private synchronized void submit(Submission submission) {
    waiting.add(submission);
    worked = true;
    if (!staffed) {
      staffed = true;
      DaemonThreads.start("sluice-reception-" + definition.name(), this::work);
    }
  }

  private void work() {
    for (List<Submission> group = nextGroup(); !group.isEmpty() || !leaves(); group = nextGroup()) {
      try (Session session = group.isEmpty() ? null : database.session()) {
        if (session != null) {
          write(session, group);
        }
      } catch (RuntimeException | Error e) {
        group.forEach(submission -> submission.result().completeExceptionally(e));
      }
    }
  }

  private void write(Session session, List<Submission> group) {
    if (definition.mode() == Mode.UNRECORDED) {
      group.forEach(submission -> deliver(session, submission));
    } else {
      record(session, group);
    }
  }

  /** Empty if nobody has come for a while. */
  private List<Submission> nextGroup() {
    List<Submission> group = new ArrayList<>();
    long messages = 0;
    long bytes = 0;
    try {
      Submission next = waiting.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
      while (next != null) {
        group.add(next);
        messages += next.arrivals().size();
        bytes += next.arrivals().stream().mapToLong(IncomingMessage::bytes).sum();
        next =
            messages < MOST_MESSAGES_A_COMMIT && bytes < MOST_BYTES_A_COMMIT
                ? waiting.poll()
                : null;
      }
    } catch (InterruptedException e) {
      // The thread is this class's own, and ends when nobody comes.
    }
    return group;
  }

  private boolean leaves() {
    endRun();
    synchronized (this) {
      staffed = !waiting.isEmpty();
      return !staffed;
    }
  }

  private void record(Session session, List<Submission> group) {
    List<IncomingMessage> all = group.stream().flatMap(it -> it.arrivals().stream()).toList();
    MessageRecorder intake = new MessageRecorder(definition, session, shift.now(), null);
    Set<IncomingMessage> recorded = intake.record(all);
    synchronized (shift) {
      shift.commit(
          session, MessageRecorder.receipt(all, recorded).counts(), session::commitDurably);
    }
    job.wake();
    for (Submission submission : group) {
      submission
          .result()
          .complete(
              new Recorded(
                  MessageRecorder.receipt(submission.arrivals(), recorded), intake.place()));
    }
  }

  private void deliver(Session session, Submission submission) {
    MessageReceipt receipt = MessageReceipt.NONE;
    for (IncomingMessage arrival : submission.arrivals()) {
      Supplier<MessageReceipt> intake =
          () ->
              new MessageRecorder(definition, session, shift.now(), null)
                  .recordAll(List.of(arrival));
      receipt = receipt.plus(job.atOnce(session, intake, session::commitDurably));
    }
    submission.result().complete(new Recorded(receipt, 0));
  }

  private void endRun() {
    synchronized (shift) {
      shift.end();
    }
  }

  /** Tells whether anything has come since it was last asked. */
  public boolean drain() {
    endRun();
    synchronized (this) {
      boolean result = worked;
      worked = false;
      return result;
    }
  }
}
