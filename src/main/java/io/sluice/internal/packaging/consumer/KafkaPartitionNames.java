package io.sluice.internal.packaging.consumer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;

/**
 * The names under which the positions of partitions are stored. A name includes the id of its
 * topic, since a topic that is deleted and created again starts its offsets anew. Not thread-safe.
 */
final class KafkaPartitionNames {
  private final KafkaSettings settings;
  private final Map<String, String> topicIds = new HashMap<>();

  KafkaPartitionNames(KafkaSettings settings) {
    this.settings = settings;
  }

  /** Asks the broker for the id of a topic that it does not know yet. */
  String of(String topic, int partition) {
    return topic + " " + topicIds.computeIfAbsent(topic, this::idOf) + "-" + partition;
  }

  /** To be called when partitions are assigned, since a topic may have been created again. */
  void forgetTopicIds() {
    topicIds.clear();
  }

  private String idOf(String topic) {
    DescribeTopicsOptions options =
        new DescribeTopicsOptions().timeoutMs((int) KafkaSettings.REQUEST_TIMEOUT.toMillis());
    try (Admin admin = settings.newAdmin()) {
      Map<String, TopicDescription> found =
          admin.describeTopics(List.of(topic), options).allTopicNames().get();
      return Objects.requireNonNull(found.get(topic)).topicId().toString();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw new KafkaException(e.getCause());
    }
  }
}
