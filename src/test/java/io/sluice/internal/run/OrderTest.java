package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who goes first, with one worker on H2 and with several on PostgreSQL. */
class OrderTest extends OnBothDatabases {
  static final String RECEIVERS = "key: [name]\ncolumns: {name: text}";
  static final String PAYMENTS =
      """
      key: [id]
      columns: {id: integer, receiver: text}
      rules: {INVALID_RECEIVER: {lookup: receivers, match: {receiver: name}}}
      """;

  @BeforeEach
  void define() {
    home.load("receivers", RECEIVERS).load("payments", PAYMENTS);
  }

  /** Too large to share a transaction, so that it has a turn of its own. */
  private void deliverReceiver(String file, String name) {
    home.deliver(file, "name,undeclared", name + "," + "x".repeat(20_000));
  }

  private List<String> sources() {
    return home.rows("select source from sluice_runs order by id");
  }

  @Test
  void filesGoOldestFirstAndThenByName() throws IOException {
    for (String name : List.of("payments-z", "payments-b", "payments-a", "payments-c")) {
      home.deliver(name, "id,receiver");
      Instant time = Instant.ofEpochSecond(name.endsWith("z") ? 1000 : 2000);
      Files.setLastModifiedTime(home.inbox().resolve(name), FileTime.from(time));
    }
    home.runOnce();

    assertThat(sources()).containsExactly("payments-z", "payments-a", "payments-b", "payments-c");
  }

  @Test
  void referencesGoFirstThoughTheyCameLaterAndAreNotYetStable() throws InterruptedException {
    home.set("sluice.inbox.quiet", "1s").start();
    home.settle();
    home.deliver("payments.csv", "id,receiver", "1,Anna", "2,Peter");
    Thread.sleep(300);
    home.deliver("receivers1.csv", "name", "Anna").deliver("receivers2.csv", "name", "Peter");
    home.settle();

    assertThat(sources()).containsExactly("receivers1.csv", "receivers2.csv", "payments.csv");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void aReferenceThatTakesLongerThanThePatienceIsStillWaitedForWithAllItsFiles() {
    home.set("sluice.inbox.patience", "1s").deliver("payments.csv", "id,receiver", "1,Peter");
    deliverReceiver("receivers1.csv", "Anna");
    deliverReceiver("receivers2.csv", "Peter");
    home.duringRunOf("receivers", () -> Thread.sleep(1200)).runOnce();

    assertThat(sources()).containsExactly("receivers1.csv", "receivers2.csv", "payments.csv");
  }

  @Test
  void aReferenceThatIsNeverReadyIsNotWaitedForForEver() {
    home.set("sluice.inbox.quiet", "500ms").set("sluice.inbox.patience", "200ms");
    home.deliver("payments.csv", "id,receiver", "1,Anna").start();

    Waiting.until(() -> home.deliver("receivers.csv", "name").quarantine().size() == 1);
  }

  @Test
  void aReferenceThatNeverRunsOutOfFilesIsNotWaitedForForEver() {
    home.set("sluice.inbox.patience", "200ms").deliver("payments.csv", "id,receiver", "1,Anna");
    // With two to spare, there is always one in the queue, however late a poll is.
    deliverReceiver("receivers-spare1", "Nobody");
    deliverReceiver("receivers-spare2", "Nobody");
    deliverReceiversWithoutEnd(0);
    home.start();

    Waiting.until(() -> home.quarantine().size() == 1);
    assertThat(home.files("inbox")).anyMatch(name -> name.startsWith("receivers"));
  }

  private void deliverReceiversWithoutEnd(int number) {
    deliverReceiver("receivers" + number, "Nobody");
    home.duringRunOf(
        "receivers",
        () -> {
          deliverReceiversWithoutEnd(number + 1);
          Thread.sleep(200);
        });
  }

  @Test
  void processesThatShareATableTakeTurnsOldestFirst() throws IOException {
    home.load("late", "table: payments\n" + PAYMENTS).deliver("receivers.csv", "name", "A", "B");
    home.runOnce();
    Tripwires wires = new Tripwires(home, store);
    wires.arm("writing", "payments", "id = 2");
    home.deliver("payments.csv", "id,receiver", "1,A", "2,A");
    home.deliver("late.csv", "id,receiver", "1,B").start();
    wires.awaitTrip();
    assertThat(sources()).containsExactly("receivers.csv", "payments.csv");

    wires.disarm("writing");
    home.settle();
    assertThat(home.rows("select id, receiver from payments order by id"))
        .containsExactly("1,B", "2,A");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void processesThatLookEachOtherUpBothRun() {
    home.load(
            "receivers",
            """
            key: [name]
            columns: {name: text, first_payment: integer}
            rules: {NO_PAYMENT: {lookup: payments, match: {first_payment: id}}}
            """)
        .deliver("receivers.csv", "name,first_payment", "Anna,", "Peter,1")
        .deliver("payments.csv", "id,receiver", "1,Anna", "2,Peter")
        .runOnce();

    assertThat(home.rows("select id from payments")).containsExactlyInAnyOrder("1", "2");
    assertThat(home.openErrors()).isEmpty();
  }
}
