package io.sluice.internal.packaging.consumer;

import io.sluice.internal.run.camel.EndpointUri;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The settings of a {@code kafka:} endpoint, with defaults under which no message is lost. */
final class KafkaSettings {
  /** How long a request to the broker may take. */
  static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(15);

  private static final int SESSION_MILLIS = 10_000;

  /** Sluice has defaults of its own for these. {@code additionalProperties} overrides them too. */
  private static final List<String> DEFAULTED =
      List.of(
          ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
          ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
          ConsumerConfig.ISOLATION_LEVEL_CONFIG,
          ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG);

  private final KafkaEndpoint endpoint;
  private final KafkaConfiguration configured;
  private final Properties properties;

  KafkaSettings(CamelContext context, String uri, String group) {
    endpoint = context.getEndpoint(uri, KafkaEndpoint.class);
    configured = endpoint.getConfiguration();
    if (configured.getBrokers() == null) {
      throw new IllegalArgumentException("name the brokers, as in kafka:orders?brokers=HOST:9092");
    } else if (configured.getSeekTo() != null
        || configured.getOffsetRepository() != null
        || configured.getConsumersCount() > 1) {
      throw new IllegalArgumentException(
          "Sluice reads in one thread and keeps the offsets itself, so seekTo, offsetRepository and consumersCount cannot be set");
    }
    properties = configured.createConsumerProperties();
    properties.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, configured.getBrokers());
    properties.putIfAbsent(
        ConsumerConfig.GROUP_ID_CONFIG, Objects.requireNonNullElse(configured.getGroupId(), group));
    Optional.ofNullable(configured.getGroupInstanceId())
        .ifPresent(id -> properties.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, id));
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
    properties.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
    KafkaConfiguration usual = new KafkaConfiguration();
    // Camel's default would put a replacement character for each byte that is not UTF-8.
    if (configured.getValueDeserializer().equals(usual.getValueDeserializer())) {
      properties.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
    }
    EndpointUri written = new EndpointUri(uri);
    if (!written.sets("autoOffsetReset")
        && configured.getAutoOffsetReset().equals(usual.getAutoOffsetReset())) {
      properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    }
    if (!written.sets("isolationLevel")) {
      properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    }
    // After a crash, the partitions stay with the dead member for this long.
    if (!written.sets("sessionTimeoutMs")
        && configured.getSessionTimeoutMs().equals(usual.getSessionTimeoutMs())) {
      properties.replace(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, SESSION_MILLIS);
    }
    for (String name : DEFAULTED) {
      Optional.ofNullable(configured.getAdditionalProperties().get(name))
          .ifPresent(chosen -> properties.put(name, chosen));
    }
    endpoint.updateClassProperties(properties);
  }

  Consumer<Object, Object> newConsumer() {
    return new KafkaConsumer<>(properties);
  }

  Admin newAdmin() {
    Properties own = new Properties();
    own.putAll(properties);
    own.keySet().retainAll(AdminClientConfig.configNames());
    return Admin.create(own);
  }

  List<String> topics() {
    return listed(configured.getTopic());
  }

  /** Two patterns are taken to overlap, since a topic that fits both may be made at any time. */
  boolean sharesOffsetsWith(KafkaSettings other) {
    return group().equals(other.group())
        && !Collections.disjoint(
            listed(configured.getBrokers()), listed(other.configured.getBrokers()))
        && (pattern().isPresent()
            ? other.pattern().isPresent() || other.topics().stream().anyMatch(this::reads)
            : topics().stream().anyMatch(other::reads));
  }

  private String group() {
    return String.valueOf(properties.get(ConsumerConfig.GROUP_ID_CONFIG));
  }

  boolean reads(String topic) {
    return pattern()
        .map(it -> it.matcher(topic).matches())
        .orElseGet(() -> topics().contains(topic));
  }

  private static List<String> listed(String text) {
    return Stream.of(text.split(",", -1)).map(String::strip).toList();
  }

  Optional<Pattern> pattern() {
    return configured.isTopicIsPattern()
        ? Optional.of(Pattern.compile(configured.getTopic()))
        : Optional.empty();
  }
}
