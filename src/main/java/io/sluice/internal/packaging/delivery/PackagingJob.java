package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.queue.QueuePlace;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.store.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * The packaging job of one process on this node, with a worker for each partition of the queue. The
 * database says how many there are. A node stores the number of its process file once after its
 * start, so nodes that differ go by the one that has started last. Thread-safe.
 */
public final class PackagingJob {
  private static final Duration STOP_GRACE = Duration.ofSeconds(8);

  /** A sender waits for its message to be delivered at once, but not behind a backlog. */
  private static final Duration LONGEST_WAIT_OF_A_SENDER = Duration.ofSeconds(5);

  private final Installation installation;
  private final PackageDefinition definition;
  private final DeliverySteps steps;
  private final PartitionCount count;

  /** By the numbers of their partitions. One whose partition has been removed finds no work. */
  private final List<PartitionWorker> workers = new CopyOnWriteArrayList<>();

  private boolean started;

  /** Adds the delivery route of the process to the context. */
  public PackagingJob(
      Installation installation, PackageDefinition definition, MessageParser parser) {
    this.installation = installation;
    this.definition = definition;
    steps =
        new DeliverySteps(
            definition, parser, installation.clock()::instant, installation::isStopping, null);
    count = new PartitionCount(installation.processes().database(), definition, this::haveWorkers);
    haveWorkers(Math.max(1, definition.packaging().partitions()));
    String routeId = PartitionWorker.routeIdOf(definition.name());
    installation.bind(routeId, steps);
    installation.addRoute(
        "package", "package-delivery", routeId, Map.of("process", definition.name()));
  }

  private synchronized void haveWorkers(int partitions) {
    while (workers.size() < partitions) {
      PartitionWorker worker =
          new PartitionWorker(installation, definition, workers.size(), steps, count);
      if (started) {
        worker.start();
      }
      workers.add(worker);
    }
  }

  public synchronized void start() {
    started = true;
    workers.forEach(PartitionWorker::start);
  }

  /** Tells it how many partitions the topics of a Kafka interface have. */
  public void followTopic(String interfaceName, int partitions) {
    count.followTopic(interfaceName, partitions);
  }

  /** Tells it that there may be work in any partition. */
  public void wake() {
    workers.forEach(worker -> worker.signals().wake());
  }

  /** Tells it that there may be work in the partitions of these places. */
  public void wake(List<QueuePlace> places) {
    places.forEach(place -> signalsOf(place).wake());
  }

  private JobSignals signalsOf(QueuePlace place) {
    haveWorkers(place.partition() + 1);
    return workers.get(place.partition()).signals();
  }

  /** Whether the calling thread is in the middle of one of its deliveries. */
  public boolean isDeliveringOnThisThread() {
    return workers.stream().anyMatch(PartitionWorker::isDeliveringOnThisThread);
  }

  /** Waits until it has dealt with these places of the queue, or will not do so soon. */
  public void awaitTaken(List<QueuePlace> places) throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST_WAIT_OF_A_SENDER.toNanos();
    for (QueuePlace place : places) {
      signalsOf(place).awaitTaken(place.number(), deadline);
    }
  }

  /** Waits until nothing is left that could be delivered now, and tells whether anything was. */
  public boolean drain() throws InterruptedException {
    boolean worked = false;
    int known;
    do {
      known = workers.size();
      workers.forEach(worker -> worker.signals().demandAll());
      for (int partition = 0; partition < known; partition++) {
        worked |= workers.get(partition).signals().awaitIdle();
      }
    } while (known < workers.size());
    endRun();
    return worked;
  }

  /** Ends the runs in which its deliveries count, if any are open. */
  public void endRun() {
    workers.forEach(PartitionWorker::endRun);
  }

  /**
   * Records a message and delivers it in one transaction, on the caller's thread, as is done with
   * the global switch off. If older messages wait, the oldest is delivered instead, and the new one
   * stays in the queue.
   */
  public MessageReceipt recordAndDeliver(
      Session session, Supplier<MessageReceipt> recording, Runnable committer) {
    workers.get(0).findReceiver();
    count.store(session);
    return workers.get(0).recordAndDeliver(session, recording, committer);
  }

  /**
   * Lets the current transactions finish, or rolls them back if that takes too long. A reload waits
   * for as long as they take, since a receiver would otherwise get a package twice.
   */
  public void stop() throws InterruptedException {
    wake();
    for (PartitionWorker worker : workers) {
      installation.reloadHolds().awaitEndOf(worker.thread());
    }
    long deadline = System.nanoTime() + STOP_GRACE.toNanos();
    for (PartitionWorker worker : workers) {
      worker.stop(deadline);
    }
  }
}
