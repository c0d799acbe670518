package io.sluice.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.TestClock;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetentionTest extends OnBothDatabases {
  private final TestClock clock = new TestClock("2024-01-01T00:00:00Z");

  @Test
  void deletesWhatIsFinishedAndKeepsWhatIsOpenOrPreventsADoubleLoad() {
    home.load("cities", "key: [name]\ncolumns: {name: text}")
        .load("journal", "columns: {n: integer}")
        .load(
            "orders",
            "key: [id]\ncolumns: {id: integer, city: text}\nrules: {NO_CITY: {lookup: cities, match: {city: name}}}");
    String many =
        IntStream.range(10, 2510).mapToObj(id -> id + ",Ulm").collect(Collectors.joining("\n"));
    home.deliver("orders.csv", "id,city", "1,Hof", "2,Aue", many).deliver("journal.csv", "n", "1");
    runAt("2024-01-01T00:00:00Z");
    new RecordActions(home.settings(), home.database(), "olga", clock)
        .discard(
            new RecordSelection(
                List.of(Long.valueOf(home.value("select id from sluice_held where row_key = '2'"))),
                RecordFilter.NONE,
                null));
    home.deliver("cities.csv", "name", "Ulm").deliver("journal2.csv", "n", "2");
    runAt("2024-01-01T00:00:00Z");

    runAt("2024-03-30T00:00:00Z");
    assertThat(home.value("select count(*) from sluice_held")).isEqualTo("2502");
    runAt("2024-04-01T00:00:00Z");
    assertThat(home.quarantine()).containsExactly("1,held", "2,discarded");
    assertThat(home.value("select count(*) from sluice_error")).isEqualTo("2");
    assertThat(home.rows("select process from sluice_runs"))
        .containsExactlyInAnyOrder("cities", "journal", "orders");
    assertThat(home.rows("select action from sluice_audit")).containsExactly("discard");

    home.deliver("journal3.csv", "n", "1").deliver("orders2.csv", "id,city", "2,Aue");
    runAt("2024-04-01T00:00:00Z");
    assertThat(home.rows("select n from journal order by n")).containsExactly("1", "2");
    assertThat(home.quarantine()).containsExactly("1,held", "2,discarded");
  }

  @Test
  void aQueryLoadLeavesNothingBehindItsRuns() {
    home.process(
        "copy", "kind: load\nquery: {sql: \"select 1 as id\"}\nkey: [id]\ncolumns: {id: integer}");
    home.set("sluice.retention", "1h");
    for (String hour : List.of("01", "03", "05")) {
      home.trigger("copy");
      runAt("2024-01-01T" + hour + ":00:00Z");
    }
    assertThat(home.value("select count(*) from sluice_runs")).isEqualTo("1");
    assertThat(home.value("select count(*) from sluice_delivery")).isEqualTo("1");
  }

  @Test
  void runsDatedInTheFutureDoNotKeepLaterRunsFromBeingDeleted() {
    home.load("journal", "columns: {n: integer}").deliver("journal.csv", "n", "0");
    runAt("2099-01-01T00:00:00Z");
    home.execute("alter sequence sluice_run_id restart with 5000");
    home.deliver("journal1.csv", "n", "1").deliver("journal2.csv", "n", "2");
    runAt("2024-01-01T00:00:00Z");

    runAt("2024-06-01T00:00:00Z");

    assertThat(home.rows("select source from sluice_runs order by id"))
        .containsExactly("journal.csv", "journal2.csv");
  }

  private void runAt(String time) {
    clock.set(time);
    home.start(builder -> builder.clock(clock).pace(Engine.Pace.ONCE));
    home.settle();
    home.stop();
  }
}
