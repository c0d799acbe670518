package io.sluice.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.TestHome;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NoticesTest extends OnBothDatabases {
  private static final String OPENED =
      "orders: NO_CITY holds 3 records, waiting for a matching row in cities";

  private NoticeReceiver receiver;

  @BeforeEach
  void define() throws IOException {
    receiver = new NoticeReceiver();
    home.set("sluice.notify.to", receiver.uri())
        .load("cities", "key: [name]\ncolumns: {name: text}")
        .load(
            "orders",
            "key: [id]\ncolumns: {id: integer, city: text}\nrules: {NO_CITY: {lookup: cities, match: {city: name}}}");
  }

  @AfterEach
  void stopReceiver() {
    receiver.close();
  }

  @Test
  void anErrorIsReportedOnceWhenItOpensAndOnceWhenItCloses() {
    home.deliver("orders.csv", "id,city", "1,Ulm", "2,Ulm", "3,Hof").runOnce();
    assertThat(receiver.texts()).containsExactly(OPENED);

    try (TestHome other = new TestHome(home.root(), home.address())) {
      other.set("sluice.notify.to", receiver.uri()).start();
      home.start();
      home.deliver("orders2.csv", "id,city", "4,Ulm").deliver("cities.csv", "name", "Ulm");
      home.deliver("orders3.csv", "no header").deliver("cities2.csv", "name", "Hof");
      Waiting.until(() -> receiver.taken().size() >= 3);
      home.settle();
      other.settle();
    }
    assertThat(receiver.taken())
        .extracting(
            notice -> notice.path("event").asText(), notice -> notice.path("source").asText(""))
        .containsExactlyInAnyOrder(
            tuple("error_opened", ""),
            tuple("error_closed", ""),
            tuple("file_rejected", "orders3.csv"));
  }

  @Test
  void noticesGoOnWhenTheContextStartsAgain() throws Exception {
    List<String> events = new CopyOnWriteArrayList<>();
    home.set("sluice.notify.to", "direct:duty?timeout=500").start();
    RouteBuilder.addRoutes(
        home.context(),
        routes ->
            routes
                .from("direct:duty")
                .process(it -> events.add(it.getMessage().getHeader("SluiceEvent", String.class))));
    home.deliver("orders.csv", "id,city", "1,Ulm").settle();
    Waiting.until(() -> events.size() == 1);

    home.context().stop();
    home.context().start();
    home.deliver("cities.csv", "name", "Ulm").settle();

    Waiting.until(() -> events.size() == 2);
    assertThat(events).containsExactly("error_opened", "error_closed");
  }

  @Test
  void aReceiverThatIsDownFailsNoRunAndGetsEverythingLaterInOrder() {
    receiver.refuse(notice -> true);
    assertThat(home.deliver("orders.csv", "id,city", "1,Ulm", "2,Ulm", "3,Ulm").runOnce())
        .containsExactly("orders file: 3 selected, 3 held");
    home.deliver("cities.csv", "name", "Ulm").runOnce();
    receiver.refuse(notice -> false);
    home.runOnce();

    assertThat(receiver.texts()).containsExactly(OPENED, "orders: NO_CITY is closed");
    assertThat(receiver.refused()).isNotEmpty().containsOnly(receiver.taken().get(0));
  }

  @Test
  void theNextNodeReportsWhatOneLeftUnreportedButNoRepeatedFailure() {
    home.execute("create table source (id bigint)");
    home.process(
        "copy",
        "kind: load\nquery: {sql: \"select 1 / id as id from source\"}\ncolumns: {id: integer}");
    home.runOnce();
    home.execute("insert into source values (0)");

    // Without a receiver a node stops just where one that crashes after its commits does.
    home.set("sluice.notify.to", "");
    home.deliver("orders.csv", "id,city", "1,Ulm", "2,Ulm", "3,Ulm").trigger("copy").runOnce();
    home.set("sluice.notify.to", receiver.uri()).runOnce();

    assertThat(home.rows("select status from sluice_runs where process = 'copy'"))
        .containsExactly("failed", "failed");
    assertThat(receiver.texts()).hasSize(2).endsWith(OPENED);
    assertThat(receiver.texts().get(0)).matches("copy: run \\d+ failed: .*zero.*");
  }

  @Test
  void anotherStatusIsAnotherReasonAndAnotherPortIsNot() {
    assertThat(NoticeRecorder.withoutNumbers("HTTP 503 from port 40123"))
        .isEqualTo(NoticeRecorder.withoutNumbers("HTTP 503 from port 51200"))
        .isNotEqualTo(NoticeRecorder.withoutNumbers("HTTP 401 from port 40123"));
  }

  @Test
  void aNoticeThatIsNeverTakenHoldsUpNoOther() {
    receiver.refuse(notice -> notice.path("event").asText().equals("file_rejected"));
    home.deliver("cities.csv", "no header").runOnce();
    home.deliver("orders.csv", "id,city", "1,Ulm", "2,Ulm", "3,Ulm").start();
    Waiting.until(() -> receiver.texts().contains(OPENED));
    assertThat(home.rows("select event from sluice_notice")).contains("file_rejected");
  }

  @Test
  void aFailureFromBeforeThereWasAReceiverIsReportedWhenItRecurs() {
    home.execute("create table source as select 0 as id");
    home.process(
        "copy",
        "kind: load\nquery: {sql: \"select 1 / id as id from source\"}\ncolumns: {id: integer}");
    home.set("sluice.notify.to", "").trigger("copy").runOnce();
    home.set("sluice.notify.to", receiver.uri()).runOnce();
    assertThat(receiver.texts()).singleElement().asString().startsWith("copy: run 2 failed");
  }
}
