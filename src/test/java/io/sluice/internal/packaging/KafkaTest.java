package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.KafkaBroker;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KafkaTest extends OnAPackage {
  private static KafkaBroker kafka;

  private String topic;

  @BeforeAll
  static void startBroker() throws Exception {
    kafka = new KafkaBroker();
  }

  @AfterAll
  static void stopBroker() throws Exception {
    kafka.close();
  }

  /** The messages have no id, so only their offsets can tell a repeat. */
  @BeforeEach
  void consumeATopic() throws Exception {
    topic = kafka.newTopic(2);
    orders(
        "id:",
        "interfaces: {order: {from: 'kafka:%1$s?brokers=%2$s&groupId=%1$s'}}"
            .formatted(topic, kafka.brokers()));
  }

  private void publish(int partition, String... texts) throws Exception {
    for (String text : texts) {
      kafka.send(topic, partition, text.getBytes(StandardCharsets.ISO_8859_1));
    }
  }

  @Test
  void aRestartBetweenRecordAndOffsetCommitDoublesNothing() throws Exception {
    publish(0, order("A1"), "[" + order("A2") + "," + order("A3") + "]");
    Tripwires wires = new Tripwires(home, store);
    wires.arm("recording", "sluice_offset", "last_offset >= 0");
    home.start();
    wires.awaitTrip();

    // The consumer is stopped while it waits for the transaction, which then commits without it.
    Thread consumer =
        Thread.getAllStackTraces().keySet().stream()
            .filter(it -> it.getName().equals("sluice-kafka-orders-order"))
            .findFirst()
            .orElseThrow();
    consumer.interrupt();
    consumer.join();
    wires.disarm("recording");
    Waiting.until(() -> !booked().isEmpty());
    home.stop();
    assertThat(kafka.committed(topic)).isZero();

    publish(0, order("A4"));
    publish(1, order("B1"));
    home.runOnce();

    assertThat(booked())
        .containsExactlyInAnyOrder("A1", "A2", "A3", "A4", "B1")
        .containsSubsequence("A1", "A2", "A3", "A4");
    assertThat(kafka.committed(topic)).isEqualTo(4);
  }

  @Test
  void partitionsFollowThoseOfTheTopicAndAKeyStaysInItsOwn() throws Exception {
    topic = kafka.newTopic(3);
    orders(
        "packaging: {partitions: topic}",
        "interfaces: {order: {from: 'kafka:%1$s?brokers=%2$s&groupId=%1$s'}}"
            .formatted(topic, kafka.brokers()));
    publish(2, order("A1!"), order("B1"), order("C1").replace("\"C\"", "null"));
    publish(1, order("D1"));
    home.runOnce();
    publish(0, order("A2"), order("E1"));
    home.runOnce();

    assertThat(home.rows("select sender_id, partition_no, state from sluice_message order by 1"))
        .containsExactly(
            "A1,2,held",
            "A2,2,parked",
            "B1,2,delivered",
            "C1,2,delivered",
            "D1,1,delivered",
            "E1,0,delivered");
  }

  @Test
  void whatCannotBeReadIsHeldAndTheTopicGoesOn() throws Exception {
    home.set("sluice.limits.depth", "3");
    publish(1, "{\"id\": \"Ä1\"}", "{\"a\": [[[[1]]]]}", "nonsense", order("A1"));
    kafka.send(topic, 1, null);
    home.start();

    Waiting.until(() -> kafka.committed(topic) == 5);
    home.settle();

    assertThat(booked()).containsExactly("A1");
    assertThat(
            home.rows(
                "select line, left(message, 29) from sluice_held join sluice_errors on held_id = id order by id"))
        .containsExactly(
            "0,the message is not valid UTF-",
            "1,A message is nested more than",
            "2,the message is not valid JSON");
  }

  @Test
  void withTheGlobalSwitchOffEachMessageOfARecordArrivesOnceEvenUnderANewName() throws Exception {
    home.set("sluice.packaging.enabled", "false");
    publish(0, "{\n" + order("A1") + "\n" + order("A2"));
    home.runOnce();
    orders(
        "id:",
        "interfaces: {renamed: {from: 'kafka:%s?brokers=%s&groupId=new-%1$s'}}"
            .formatted(topic, kafka.brokers()));
    home.runOnce();

    assertThat(booked()).containsExactly("A1", "A2");
    assertThat(home.rows("select payload from sluice_held")).containsExactly("{");
    assertThat(kafka.committed("new-" + topic)).isEqualTo(1);
  }

  @Test
  void aRestoredDatabaseCatchesUpAndWhatRetentionTookIsAFailedRun() throws Exception {
    publish(0, order("A1"), order("A2"), order("A3"));
    home.runOnce();
    home.execute("update sluice_offset set last_offset = 0", "delete from booked where id <> 'A1'");

    home.runOnce();

    assertThat(booked()).containsExactly("A1", "A2", "A3");

    publish(0, order("A4"), order("A5"), order("A6"));
    kafka.deleteBefore(topic, 0, 5);
    home.runOnce();
    home.runOnce();

    assertThat(booked()).containsExactly("A1", "A2", "A3", "A6");
    assertThat(home.rows("select message from sluice_runs where status = 'failed'"))
        .containsExactly(
            "Kafka has deleted the offsets 3 to 4 of " + topic + "-0 before they were read");
  }

  @Test
  void anInterfaceThatGetsItsOldNameBackDoublesNothing() throws Exception {
    List<String> names = List.of("order", "renamed", "order");
    for (int i = 0; i < names.size(); i++) {
      orders(
          "id:",
          "interfaces: {%s: {from: 'kafka:%s?brokers=%s&groupId=%2$s'}}"
              .formatted(names.get(i), topic, kafka.brokers()));
      publish(0, order("A" + i));
      home.runOnce();
    }

    assertThat(booked()).containsExactly("A0", "A1", "A2");
  }

  @Test
  void twoInterfacesCannotShareATopicAndAGroup() {
    String from = "interfaces: {order: {from: 'kafka:%s&brokers=%s&groupId=%s'}}";
    for (String topics : List.of("other," + topic + "?clientId=x", ".*?topicIsPattern=true")) {
      process("sales", from.formatted(topics, kafka.brokers(), topic));

      assertThatThrownBy(home::runOnce)
          .hasMessageContaining("orders/order reads the same topic with the same groupId");
    }

    Stream.of("orders", "sales")
        .forEach(it -> process(it, from.formatted(it + "?clientId=x", kafka.brokers(), topic)));
    assertThat(home.runOnce()).isEmpty();
  }

  @Test
  void aGroupThatIsToBeginAtTheEndKeepsTheEndThatItFound() throws Exception {
    orders(
        "interfaces: {order: {from: 'kafka:%1$s?brokers=%2$s&groupId=%1$s&additionalProperties.auto.offset.reset=latest'}}"
            .formatted(topic, kafka.brokers()));
    publish(0, order("A1"));

    assertThat(home.runOnce()).isEmpty();
    assertThat(booked()).isEmpty();

    publish(0, order("A2"));
    home.runOnce();

    assertThat(booked()).containsExactly("A2");
  }

  /** The group is new and begins at the end of the topic, as is Camel's default. */
  @Test
  void aGuardedRouteGetsAMessageAgainWhoseRunHasFailed() throws Exception {
    Files.delete(home.root().resolve("config/processes/orders.yaml"));
    home.process("book", "kind: route\nonFailure: fail");
    Files.writeString(
        Files.createDirectories(home.root().resolve("routes")).resolve("book.yaml"),
        """
        - route:
            id: book
            from:
              uri: "kafka:%1$s?brokers=%2$s&groupId=%1$s&pollTimeoutMs=100"
              steps:
                - unmarshal: {json: {}}
                - to: "%3$s"
        """
            .formatted(topic, kafka.brokers(), INSERT));
    home.start(builder -> builder.homeRoutes());
    // Only a message that arrives shows that the consumer has found the end.
    Waiting.until(
        () -> {
          publish(0, order("A0!"));
          return !home.runs().isEmpty();
        });
    publish(0, order("A1"));
    publish(1, order("B1"));
    Waiting.until(() -> home.rows("select id from sluice_runs where status = 'failed'").size() > 1);

    allowAnyAmount();

    Waiting.until(() -> booked().containsAll(List.of("A1", "B1")));
    assertThat(booked()).containsSubsequence("A0", "A1").containsOnlyOnce("A1", "B1");
  }
}
