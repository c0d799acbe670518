package io.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.KafkaBroker;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two processes of {@code sluice run}, on one PostgreSQL and one inbox. */
class ClusterTest {
  private static final int PARTITIONS = 4;
  private static final String JOURNAL = "columns: {id: integer}";

  private final List<SluiceProcess> nodes = new ArrayList<>();
  private TestHome home;

  @BeforeEach
  void makeHome(@TempDir Path root) {
    home = new TestHome(root, Store.POSTGRES.newDatabase(root)).set("sluice.console.port", "0");
  }

  @AfterEach
  void stopAll() {
    nodes.forEach(SluiceProcess::close);
    if (home != null) {
      home.close();
    }
  }

  @Test
  void filesLoadOnceFiringsHappenOnceAndNumbersAreUnique() throws IOException {
    List<String> journals = List.of("north", "south");
    for (String journal : journals) {
      home.load(journal, JOURNAL).process("post_" + journal, posting(journal));
    }
    home.process(
        "ticks",
        """
        kind: load
        schedule: "0/2 * * * * ?"
        query: select 1 as id
        key: [id]
        columns: {id: integer}
        """);
    home.execute(
        "create table firing (owed_for timestamptz)",
        """
        create function note_firing() returns trigger language plpgsql as $$ begin
          insert into firing select fired_through from sluice_schedule;
          return null;
        end $$;
        create trigger noted after insert on sluice_trigger
        for each row when (new.cause = 'schedule') execute function note_firing()
        """);
    startNodes(2);

    for (int n = 1; n <= 40; n++) {
      home.deliver(journals.get(n % 2) + n + ".csv", "id", "" + n);
      // Some files come one by one and some pile up, so that the nodes meet in every phase.
      if (n % 4 == 0) {
        awaitValue("select count(*) >= %d from sluice_calls".formatted(n - 4), "true");
      }
    }
    awaitValue("select count(*) from sluice_calls where status = 'written'", "40");
    awaitValue("select count(*) > 3 from firing", "true");

    assertThat(home.rows("select id from north union all select id from south order by id"))
        .isEqualTo(each(1, 40, String::valueOf));
    assertThat(home.rows("select event_key from sluice_calls"))
        .containsExactlyInAnyOrderElementsOf(each(1, 40, String::valueOf));
    assertThat(home.rows("select sequence_no from sluice_calls order by 1"))
        .isEqualTo(each(1001, 1040, String::valueOf));
    assertThat(home.rows("select floor(extract(epoch from owed_for) / 2) from firing"))
        .doesNotHaveDuplicates();
    assertThat(home.rows("select message from sluice_runs where status = 'failed'")).isEmpty();
  }

  @Test
  void theOtherNodeFinishesALargeFileAfterAKill() throws IOException {
    home.load("journal", JOURNAL).set("sluice.chunk.rows", "100").runOnce();
    Tripwires wires = new Tripwires(home, Store.POSTGRES);
    wires.arm("halfway", "journal", "id = 550");
    // Padded past the size from which a file commits chunk by chunk.
    List<String> rows = each(1, 1000, id -> id + "," + "x".repeat(1100));
    home.deliver("journal.csv", "id,padding", String.join("\n", rows));
    startNodes(1);
    wires.awaitTrip();
    startNodes(1);
    assertThat(home.value("select count(*) from journal")).isEqualTo("500");

    nodes.get(0).kill();
    wires.disarm("halfway");

    Waiting.untilAsserted(() -> assertThat(home.files("archive")).containsExactly("journal.csv"));
    assertThat(home.rows("select id from journal order by id"))
        .isEqualTo(each(1, 1000, String::valueOf));
    assertThat(home.rows("select status, inserted from sluice_runs order by id"))
        .containsExactly("failed,0", "done,1000");
  }

  @Test
  void messagesOfAConsumerGroupKeepTheirOrderThroughAKill() throws Exception {
    home.execute("create table booked (arrival serial, id bigint, customer bigint)");
    Tripwires wires = new Tripwires(home, Store.POSTGRES);
    wires.arm("delivering", "booked", "id = 50");
    try (KafkaBroker kafka = new KafkaBroker()) {
      String topic = kafka.newTopic(PARTITIONS);
      home.process(
          "orders",
          """
          kind: package
          interfaces: {order: {from: "kafka:%s?brokers=%s&sessionTimeoutMs=6000&heartbeatIntervalMs=500"}}
          correlate: /customer
          to: "sql:insert into booked (id, customer) values (:#id, :#customer)"
          """
              .formatted(topic, kafka.brokers()));
      startNodes(1);
      sendOrders(kafka, topic, 1, 100);
      wires.awaitTrip();
      startNodes(1);
      Waiting.until(() -> kafka.membersWithPartitions("sluice-orders-order") == 2);
      sendOrders(kafka, topic, 101, 200);

      nodes.get(0).kill();
      wires.disarm("delivering");
      sendOrders(kafka, topic, 201, 300);

      awaitValue("select count(distinct id) from booked", "300");
      nodes.get(1).kill();
    }
    assertThat(home.rows("select id from booked order by customer, arrival"))
        .hasSize(300)
        .isEqualTo(home.rows("select id from booked order by customer, id"));
  }

  private static void sendOrders(KafkaBroker kafka, String topic, int first, int last)
      throws Exception {
    for (int id = first; id <= last; id++) {
      String order = "{\"id\": %d, \"customer\": %d}".formatted(id, id % 10);
      kafka.send(topic, id % 10 % PARTITIONS, order.getBytes(StandardCharsets.UTF_8));
    }
  }

  private static String posting(String journal) {
    return """
        kind: bapi
        function: Z_POST_%1$s
        after: [%1$s]
        events: {from: %1$s, key: [id]}
        sequence: {field: SEQUENCE_NO, start: 1001}
        fields: {ID: id}
        deliver: {flat: {}}
        """
        .formatted(journal);
  }

  private void startNodes(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      nodes.add(new SluiceProcess(home, "run"));
    }
    for (SluiceProcess node : nodes) {
      node.awaitLog("Sluice is ready");
    }
  }

  private void awaitValue(String query, String expected) {
    Waiting.untilAsserted(() -> assertThat(home.value(query)).isEqualTo(expected));
  }

  private static List<String> each(int first, int last, IntFunction<String> text) {
    return IntStream.rangeClosed(first, last).mapToObj(text).toList();
  }
}
