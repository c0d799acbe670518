package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on a home with routes. */
class RouteCommandsTest {
  private static final String ROUTE =
      """
      - route:
          id: orders
          from:
            uri: "file:{{sluice.home}}/data/in"
            steps:
              - unmarshal: {json: {}}
              - split:
                  id: each
                  simple: "${body}"
                  steps:
                    - to: {id: store, uri: "sql:insert into t values (:#n)"}
      """;

  private CliHome desk;

  @BeforeEach
  void makeDesk(@TempDir Path home) {
    desk = new CliHome(home);
  }

  @Test
  void routeIsAProcessForEveryCommandWithoutAProcessFile() {
    desk.write("routes/orders.yaml", ROUTE);
    desk.write("data/in/a.json", "[{\"id\": 1, \"n\": 1}, {\"id\": 2, \"n\": \"two\"}]");
    desk.out("sql", "create table t (n integer)");

    assertThat(desk.out("check")).isEqualTo("The configuration is sound.\nProcesses: orders\n");
    assertThat(desk.home.resolve("data/in/a.json")).exists();
    assertThat(desk.out("run", "--once"))
        .startsWith("orders  1 run: 2 selected, 1 inserted, 1 held\n");
    assertThat(desk.json("status", "--json").toString()).contains("\"orders\"");
    assertThat(desk.json("quarantine", "show", "1", "--json").get("values").toString())
        .isEqualTo("{\"id\":\"2\",\"n\":\"two\"}");
    assertThat(desk.sluice("quarantine", "fix", "1", "m=2"))
        .isEqualTo(
            CliHome.Result.refused(
                "Record 1 has no member \"m\". A fix can set: id, n. NAME:=JSON adds a member."));

    desk.out("trigger", "orders");
    assertThat(desk.out("run", "--once")).startsWith("orders  1 run: 1 selected, 1 held\n");
    desk.out("quarantine", "fix", "1", "n=2");
    desk.out("run", "--once");
    assertThat(desk.rows("select n from t order by n")).containsExactly("1", "2");
  }

  @Test
  void fileThatCannotBeSplitFailsOnceAndStays() {
    desk.write("routes/orders.yaml", ROUTE);
    desk.write("data/in/a.json", "[{");

    CliHome.Result result = desk.sluice("run", "--once");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out())
        .contains(
            "a.json for orders failed: the step orders.unmarshal1 failed: Unexpected end-of-input");
    assertThat(desk.rows("select status from sluice_runs")).containsExactly("failed");
    assertThat(desk.home.resolve("data/in/a.json")).exists();
  }

  @Test
  void routeMayNestDeeperThanAProcessFile() {
    String steps = "log: deepest";
    for (int level = 0; level < 60; level++) {
      steps = "filter: {constant: true, steps: [" + steps + "]}";
    }
    desk.write("routes/deep.yaml", "- from: {uri: \"direct:deep\", steps: [" + steps + "]}");

    assertThat(desk.json("guard", "--json")).hasSize(61);
  }

  @Test
  void guardListsEachStep() {
    desk.write("config/processes/orders.yaml", "kind: route\nsteps: {geocode: ignore}");
    desk.write(
        "routes/orders.yaml",
        ROUTE
            + """
                          - doTry:
                              id: attempt
                              steps: [to: {id: risky, uri: "direct:more"}]
                              doCatch: [{id: rescue, exception: [java.io.IOException], steps: [log: {id: tell, message: oh}]}]
                          - to: {id: geocode, uri: "http://user:secret@127.0.0.1:1/where?key=secret"}
                          - to: {id: other, uri: "sql:delete from t?dataSource=#archive"}
                          - split: {id: fast, simple: "${body}", parallelProcessing: true, steps: [to: "log:part"]}
            - beans:
                - {name: archive, type: org.h2.jdbcx.JdbcDataSource}
            - route:
                id: more
                errorHandler: {deadLetterChannel: {deadLetterUri: "log:dead"}}
                from: {uri: "direct:more", steps: [to: {id: again, uri: "sql:delete from t"}]}
            """);

    assertThat(desk.out("guard"))
        .isEqualTo(
            """
            ROUTE   STEP               PROTECTION    DOES                               NOTE
            orders  orders.unmarshal1  guarded       unmarshal                          outside the records: a failure fails the run
            orders  each               guarded       split                              each part is a record
            orders    store            guarded       to sql:insert into t values (:#n)
            orders    attempt          own handling  doTry                              doTry
            orders      risky          own handling  to direct:more                     doTry
            orders      rescue         own handling  doCatch                            doTry
            orders        tell         own handling  log                                doTry
            orders    geocode          not undoable  to http://127.0.0.1:1/where        it is an HTTP call; a failure is ignored
            orders    other            not undoable  to sql:delete from t               it uses another data source
            orders    fast             not undoable  split                              its parts run in parallel
            orders      orders.to1     guarded       to log:part
            more    again              own handling  to sql:delete from t               dead letter channel
            """);
    assertThat(desk.json("guard", "more", "--json").toString())
        .isEqualTo(
            "[{\"route\":\"more\",\"step\":\"again\",\"protection\":\"own handling\",\"does\":\"to sql:delete from t\",\"note\":\"dead letter channel\",\"depth\":0}]");
    assertThat(desk.home.resolve("data")).doesNotExist();
  }

  @Test
  void mistakesInProcessFilesOfRoutesAreNamedWithTheirPlaces() {
    desk.write("routes/orders.yaml", ROUTE);
    desk.write(
        "config/processes/orders.yaml", "kind: route\nkey: \"${bodi[id]}\"\nsteps: {stor: ignore}");
    desk.write("config/processes/ordres.yaml", "kind: route");

    CliHome.Result checked = desk.sluice("check");

    assertThat(checked.status()).isEqualTo(2);
    assertThat(checked.err().lines())
        .satisfiesExactly(
            key ->
                assertThat(key)
                    .startsWith(
                        "config/processes/orders.yaml:2:6: key: Unknown function: bodi[id]"),
            step ->
                assertThat(step)
                    .isEqualTo(
                        "config/processes/orders.yaml:3:9: unknown step \"stor\". Did you mean \"store\"?"),
            route ->
                assertThat(route)
                    .isEqualTo(
                        "config/processes/ordres.yaml:1:1: unknown route \"ordres\". Did you mean \"orders\"?"));
    assertThat(desk.sluice("run", "--once")).isEqualTo(checked);
  }

  @Test
  void mistakesInRoutesAreRefusedBeforeAnythingRuns() {
    desk.write("routes/orders.yaml", ROUTE.replace("- unmarshal", "- unmarshall"));
    assertThat(desk.sluice("check"))
        .isEqualTo(CliHome.Result.refused("routes/orders.yaml:6:11: Unknown node id: unmarshall"));

    desk.write("routes/orders.yaml", ROUTE.replace("sql:", "sequel:"));
    assertThat(desk.sluice("check").err())
        .startsWith("The route orders cannot start: No endpoint could be found for: sequel:");
    assertThat(desk.sluice("run", "--once")).isEqualTo(desk.sluice("check"));

    desk.write("routes/orders.yaml", ROUTE.replaceFirst("sql:[^\"]*", "sluice:trigger:order"));
    assertThat(desk.sluice("check"))
        .isEqualTo(
            CliHome.Result.refused(
                "The route orders cannot start: unknown process \"order\". Did you mean \"orders\"?"));

    desk.write("routes/orders.yaml", ROUTE);
    desk.write("routes/second.yml", ROUTE);
    desk.write("config/processes/orders.yaml", "kind: load\nfile: a.csv\ncolumns: {n: text}");
    assertThat(desk.sluice("check"))
        .isEqualTo(
            CliHome.Result.refused(
                """
                routes/orders.yaml:2:9: there is a process "orders" already, in config/processes/orders.yaml
                routes/second.yml:2:9: there is a route "orders" already, at routes/orders.yaml:2:9\
                """));
  }
}
