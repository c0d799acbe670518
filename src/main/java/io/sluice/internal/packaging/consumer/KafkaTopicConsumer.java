package io.sluice.internal.packaging.consumer;

import io.sluice.internal.packaging.PackageProcess;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.intake.RecordedOffsets;
import io.sluice.internal.packaging.intake.SenderIntake;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.DaemonThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the topics of a {@code kafka:} endpoint. What one poll brings is recorded in one
 * transaction with its offsets, and only then are they committed to the broker. Camel's own
 * consumer would commit past a message that failed, or pay a transaction for each.
 */
final class KafkaTopicConsumer implements InterfaceConsumer {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaTopicConsumer.class);
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final Duration LONGEST_JOINING = Duration.ofMinutes(1);
  private static final Duration BACK_OFF = Duration.ofSeconds(2);

  private final Installation installation;
  private final PackageProcess process;
  private final Interface via;
  private final SenderIntake reception;
  private final KafkaSettings settings;
  private final Map<String, String> topicIds = new HashMap<>();
  private @Nullable Thread thread;
  private boolean assigned;
  private boolean drained;

  KafkaTopicConsumer(
      Installation installation, PackageProcess process, Interface via, SenderIntake reception) {
    this.installation = installation;
    this.process = process;
    this.via = via;
    this.reception = reception;
    String group = "sluice-" + process.name() + "-" + via.name();
    settings =
        new KafkaSettings(installation.context(), Objects.requireNonNull(via.from()).text(), group);
  }

  @Override
  public boolean competesWith(InterfaceConsumer other) {
    return other instanceof KafkaTopicConsumer kafka && settings.sharesOffsetsWith(kafka.settings);
  }

  @Override
  public synchronized void start() {
    if (installation.isSteady()) {
      thread =
          DaemonThreads.start("sluice-kafka-" + process.name() + "-" + via.name(), this::follow);
    }
  }

  @Override
  public synchronized void stop() throws InterruptedException {
    if (thread != null) {
      thread.join(BACK_OFF.multipliedBy(2).toMillis());
      thread.interrupt();
    }
  }

  /** With {@code run --once} it reads what the topics have at the start. */
  @Override
  public boolean drain() throws InterruptedException {
    if (installation.isSteady() || drained) {
      return false;
    }
    drained = true;
    consume();
    return true;
  }

  private void follow() {
    try {
      while (!installation.isStopping()) {
        consume();
        Thread.sleep(installation.isStopping() ? 0 : BACK_OFF.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** After a failure a new consumer goes on from the offsets that the broker has. */
  private void consume() throws InterruptedException {
    Consumer<Object, Object> consumer = null;
    try {
      consumer = settings.newConsumer();
      KafkaPositions positions = new KafkaPositions(consumer, this::lastRecorded, this::reportLoss);
      if (subscribe(consumer, positions)) {
        read(consumer, positions);
      }
    } catch (RuntimeException | ExecutionException | IOException e) {
      if (!installation.isStopping()) {
        Throwable cause =
            e instanceof ExecutionException ? Objects.requireNonNullElse(e.getCause(), e) : e;
        String reason =
            "the interface %s cannot read from Kafka: %s"
                .formatted(via.name(), Failures.reasonBehind(cause));
        LOG.error("{} cannot go on for now: {}", process.name(), reason);
        installation.failed(process.name(), reason);
      }
    } finally {
      if (consumer != null) {
        consumer.close(CloseOptions.timeout(BACK_OFF));
      }
    }
  }

  /**
   * False if there is nothing to wait for. Asking for the topics shows that the broker is there.
   */
  private boolean subscribe(Consumer<Object, Object> consumer, KafkaPositions positions) {
    Set<String> existing = consumer.listTopics(PATIENCE).keySet();
    assigned = false;
    ConsumerRebalanceListener listener =
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            assigned = false;
          }

          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            assigned = true;
            topicIds.clear();
            positions.takeUp(partitions);
          }
        };
    settings
        .pattern()
        .ifPresentOrElse(
            pattern -> consumer.subscribe(pattern, listener),
            () -> consumer.subscribe(settings.topics(), listener));
    return installation.isSteady()
        || settings.pattern().isPresent()
        || !Collections.disjoint(existing, settings.topics());
  }

  private void read(Consumer<Object, Object> consumer, KafkaPositions positions)
      throws InterruptedException, ExecutionException, IOException {
    Map<TopicPartition, Long> ends = new HashMap<>();
    long deadline = System.nanoTime() + LONGEST_JOINING.toNanos();
    while (!installation.isStopping() && (installation.isSteady() || !hasReached(consumer, ends))) {
      ConsumerRecords<Object, Object> records = consumer.poll(POLL);
      positions.requireNoLoss(records);
      if (!records.isEmpty()) {
        record(records);
        commit(consumer);
        deadline = System.nanoTime() + LONGEST_JOINING.toNanos();
      } else if (!installation.isSteady() && System.nanoTime() - deadline > 0) {
        throw new IllegalStateException(
            "nothing has come for a minute, and the end is not reached");
      }
    }
  }

  private boolean hasReached(Consumer<Object, Object> consumer, Map<TopicPartition, Long> ends) {
    if (assigned && !ends.keySet().containsAll(consumer.assignment())) {
      ends.putAll(consumer.endOffsets(consumer.assignment(), PATIENCE));
    }
    return assigned
        && consumer.assignment().stream()
            .allMatch(it -> consumer.position(it, PATIENCE) >= ends.getOrDefault(it, 0L));
  }

  private void record(ConsumerRecords<Object, Object> records)
      throws InterruptedException, ExecutionException, IOException {
    List<IncomingMessage> arrivals = new ArrayList<>(records.count());
    for (ConsumerRecord<Object, Object> record : records) {
      // A record without a value only tells a compacted topic to forget its key.
      if (record.value() != null) {
        String partition = nameOf(record.topic(), record.partition());
        long part = 0;
        for (IncomingMessage arrival : process.batches().ofOrHeld(via, record.value())) {
          RecordedOffsets.Offset offset =
              new RecordedOffsets.Offset(partition, record.offset(), part++, record.timestamp());
          arrivals.add(
              arrival.from(
                  new IncomingMessage.Origin(
                      record.topic() + "-" + record.partition(), record.offset(), offset)));
        }
      }
    }
    reception.take(arrivals);
  }

  private Optional<Long> lastRecorded(TopicPartition partition) {
    try {
      String name = nameOf(partition.topic(), partition.partition());
      try (Session session = installation.processes().database().session()) {
        return RecordedOffsets.last(session, process.definition(), via.name(), name);
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw new KafkaException(e.getCause());
    }
  }

  /** Nothing brings those records back, so it is a failed run and the reading goes on. */
  private void reportLoss(String reason) {
    installation.shiftOf(process.name()).fail(reason);
  }

  private String nameOf(String topic, int partition)
      throws InterruptedException, ExecutionException {
    return idOf(topic) + "-" + partition;
  }

  private String idOf(String topic) throws InterruptedException, ExecutionException {
    String id = topicIds.get(topic);
    if (id == null) {
      try (Admin admin = settings.newAdmin()) {
        DescribeTopicsOptions options =
            new DescribeTopicsOptions().timeoutMs((int) PATIENCE.toMillis());
        id =
            topic
                + " "
                + Objects.requireNonNull(
                        admin
                            .describeTopics(List.of(topic), options)
                            .allTopicNames()
                            .get()
                            .get(topic))
                    .topicId();
      }
      topicIds.put(topic, id);
    }
    return id;
  }

  private static void commit(Consumer<Object, Object> consumer) {
    try {
      consumer.commitSync(PATIENCE);
    } catch (RebalanceInProgressException
        | org.apache.kafka.clients.consumer.CommitFailedException e) {
      // Whoever gets the partition reads these again, and finds them recorded.
    }
  }
}
