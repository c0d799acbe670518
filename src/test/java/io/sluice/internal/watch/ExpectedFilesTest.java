package io.sluice.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.TestClock;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpectedFilesTest extends OnBothDatabases {
  private static final String OPEN =
      "select process, code, open_rows, first_seen, last_seen, waits_for from sluice_open_errors";
  private static final String RATES =
      "kind: load\ntimezone: Europe/Berlin\nfile: {match: \"rates*\", ready: %s, expect: \"0 0 6 ? * MON-FRI\"}\ncolumns: {n: integer}";

  private final TestClock clock = new TestClock("2024-03-01T06:00:00Z");

  @Test
  void aFiringWithNoFileSinceTheOneBeforeOpensTheErrorAndTheFileClosesIt() throws IOException {
    try (NoticeReceiver receiver = new NoticeReceiver()) {
      home.set("sluice.notify.to", receiver.uri()).process("rates", RATES.formatted("stable"));
      home.start(builder -> builder.clock(clock));
      assertThat(openAt("2024-03-01T06:00:00Z")).as("a firing before the first start").isEmpty();
      assertThat(openAt("2024-03-04T04:59:59Z")).as("the weekend").isEmpty();
      assertThat(openAt("2024-03-04T05:00:00Z")).hasSize(1);
      assertThat(openAt("2024-03-05T09:00:00Z"))
          .singleElement()
          .asString()
          .matches(
              "rates,DELIVERY_MISSING,0,2024-03-04.05:00.*,2024-03-05.05:00.*,a file rates\\*");
      assertThat(home.rows("select held_id, code, message, status from sluice_errors"))
          .containsExactly(
              ",DELIVERY_MISSING,no file rates* had come by 2024-03-04 06:00:00 Europe/Berlin,open");

      home.deliver("rates.csv", "n", "1");
      assertThat(openAt("2024-03-05T09:00:00Z")).isEmpty();
      assertThat(openAt("2024-03-06T05:00:00Z")).as("a file since the firing before").isEmpty();
      assertThat(openAt("2024-03-07T05:00:00Z")).hasSize(1);
      assertThat(receiver.texts())
          .containsExactly(
              "rates: DELIVERY_MISSING is open, waiting for a file rates*",
              "rates: DELIVERY_MISSING is closed",
              "rates: DELIVERY_MISSING is open, waiting for a file rates*");
    }
  }

  @Test
  void aFileThatNeverGetsReadyIsMissingUntilItIsNoLongerExpected() {
    home.set("sluice.inbox.patience", "0").process("rates", RATES.formatted("marker"));
    home.start(builder -> builder.clock(clock));
    home.settle();
    home.deliver("rates.csv", "n", "1");
    assertThat(openAt("2024-03-04T05:00:00Z")).hasSize(1);
    home.stop();

    home.load("rates", "columns: {n: integer}").runOnce();
    assertThat(home.rows("select status from sluice_errors")).containsExactly("resolved");
  }

  @Test
  void aFileThatWaitsInTheInboxCountsOnce() {
    home.process("rates", RATES.formatted("stable")).runOnce();
    home.execute(
        "delete from sluice_expectation",
        "insert into sluice_pause values ('rates', 'olga', current_timestamp)");
    home.deliver("rates.csv", "n", "1")
        .start(builder -> builder.clock(clock).pace(Engine.Pace.ONCE));
    home.settle();
    assertThat(openAt("2024-03-04T05:00:00Z")).isEmpty();
    assertThat(openAt("2024-03-05T05:00:00Z")).hasSize(1);
    home.stop();

    home.execute("delete from sluice_pause");
    home.start(builder -> builder.clock(clock).pace(Engine.Pace.ONCE));
    assertThat(openAt("2024-03-05T06:00:00Z")).hasSize(1);
    assertThat(home.rows("select n from rates")).containsExactly("1");
  }

  @Test
  void aFileThatIsFirstSeenAfterItsFiringServesThatOneAlone() {
    home.process("rates", RATES.formatted("stable"));
    runOnceAt("2024-03-01T06:00:00Z");
    home.deliver("rates.csv", "n", "1");
    assertThat(runOnceAt("2024-03-04T05:30:00Z")).isEmpty();
    assertThat(runOnceAt("2024-03-04T12:00:00Z")).isEmpty();
    assertThat(runOnceAt("2024-03-05T05:30:00Z")).hasSize(1);
  }

  @Test
  void firingsCountAgainAfterAClockThatWasFarAhead() {
    home.process("rates", RATES.formatted("stable")).deliver("rates.csv", "n", "1");
    runOnceAt("2099-03-02T06:00:00Z");
    assertThat(runOnceAt("2099-03-06T06:00:00Z")).hasSize(1);

    assertThat(runOnceAt("2024-03-04T06:00:00Z")).as("a firing that is yet to come").isEmpty();
    assertThat(runOnceAt("2024-03-06T06:00:00Z")).hasSize(1);
    assertThat(runOnceAt("2099-03-06T06:00:00Z")).hasSize(1);
    assertThat(runOnceAt("2024-03-07T06:00:00Z"))
        .singleElement()
        .asString()
        .matches(".*,2024-03-06.05:00.*,2024-03-07.05:00.*");
  }

  private List<String> runOnceAt(String time) {
    clock.set(time);
    home.start(builder -> builder.clock(clock).pace(Engine.Pace.ONCE));
    List<String> open = openAt(time);
    home.stop();
    return open;
  }

  private List<String> openAt(String time) {
    clock.set(time);
    home.settle();
    return home.rows(OPEN);
  }
}
