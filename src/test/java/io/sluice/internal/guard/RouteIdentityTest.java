package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.simple;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Sluice;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A held record goes back only to where it came from, whatever is edited in between. */
class RouteIdentityTest extends RoutesOnBothDatabases {
  @BeforeEach
  void makeTables() {
    for (String table : List.of("a", "b", "c")) {
      home.execute("create table " + table + " (n integer references t)");
    }
  }

  private List<String> rows() {
    return home.rows(
        "select 'a', n from a union all select 'b', n from b union all select 'c', n from c order by 1, 2");
  }

  private void writeRoutes(String... tables) throws IOException {
    StringBuilder routes = new StringBuilder();
    for (String table : tables) {
      routes.append(
          """
          - from:
              uri: "file:{{sluice.home}}/data/%1$s?noop=true"
              steps:
                - unmarshal: {json: {}}
                - split: {simple: "${body}", steps: [to: "sql:insert into %1$s values (:#id)"]}
          """
              .formatted(table));
    }
    write("routes/orders.yaml", routes.toString());
  }

  private void holdOneInEachOfTwoRoutes() throws IOException {
    home.execute("insert into t values (9)");
    writeRoutes("a", "b");
    write("data/a/in.json", "[{\"id\": 1}, {\"id\": 9}]");
    write("data/b/in.json", "[{\"id\": 2}, {\"id\": 9}]");
    runOnce();
    home.execute("insert into t values (1), (2)");
  }

  @Test
  void routesOfAHomeKeepTheirNamesWhenTheirOrderChanges() throws IOException {
    holdOneInEachOfTwoRoutes();

    writeRoutes("c", "b", "a");
    held.retry("1");
    held.retry("2");
    runOnce();

    assertThat(rows()).containsExactly("a,1", "a,9", "b,2", "b,9");
    assertThat(home.rows("select process, row_key from sluice_held order by 1"))
        .containsExactly("orders,1", "orders-2,2");
  }

  @Test
  void recordsOfAnOlderReleaseAreKnownByTheFolderOfTheirFile() throws IOException {
    holdOneInEachOfTwoRoutes();
    home.execute("delete from sluice_top");

    writeRoutes("b", "a");
    held.retry("1");
    held.retry("2");
    runOnce();

    assertThat(rows()).containsExactly("a,1", "a,9", "b,2", "b,9");
  }

  @Test
  void routeKeepsItsNameWhenTheOneBeforeItGoes() throws IOException {
    holdOneInEachOfTwoRoutes();

    writeRoutes("b");
    runOnce();
    held.retry("1");
    held.fix("2", Map.of("id", "1"));
    runOnce();

    assertThat(rows()).containsExactly("a,9", "b,1", "b,9");
    assertThat(home.rows("select process from sluice_held where status = 'held'"))
        .containsExactly("orders");
  }

  private void startWith(String source, String table) throws Exception {
    if (host != null) {
      host.close();
    }
    host =
        new HostApplication(
            home,
            r ->
                r.from(source).routeId("orders").to("sql:insert into " + table + " values (:#id)"));
  }

  @Test
  void idThatAnotherRouteTakesOverDoesNotGetTheRecords() throws Exception {
    startWith("direct:orders", "a");
    host.send(Map.of("id", 1));
    host.send(Map.of("id", 2));
    home.execute("insert into t values (1), (2)");

    startWith("direct:refunds", "b");
    host.retryAll();
    assertThat(rows()).isEmpty();
    assertThat(home.value("select message from sluice_errors where status = 'open'"))
        .contains("came from another route")
        .endsWith("'route.top=message 2'");
    held.fix("2", Map.of("route.top", "message 2"));
    host.settle();
    assertThat(rows()).containsExactly("b,2");

    startWith("direct:moved", "a");
    host.retryAll();
    assertThat(rows()).as("the first route, on another source").containsExactly("a,1", "b,2");
  }

  private HostApplication hostWithSplits(String... tables) throws Exception {
    return new HostApplication(
        home,
        r -> {
          RouteDefinition route = r.from("direct:orders").routeId("orders");
          for (String table : tables) {
            route
                .split(simple("${body[" + table + "]}"))
                .to("sql:insert into " + table + " values (:#id)");
          }
        });
  }

  @Test
  void splitsWithoutIdsKeepTheirRecordsWhenTheyMoveOrOneGoes() throws Exception {
    try (HostApplication first = hostWithSplits("a", "b", "c")) {
      first.send(
          Map.of(
              "a", List.of(Map.of("id", 1)),
              "b", List.of(Map.of("id", 2)),
              "c", List.of(Map.of("id", 3))));
    }
    home.execute("insert into t values (1), (2), (3)");

    for (String[] tables : new String[][] {{"c", "b"}, {"b"}}) {
      try (HostApplication later = hostWithSplits(tables)) {
        later.retryAll();
      }
      assertThat(rows()).containsExactly("b,2", "c,3");
    }
  }

  @Test
  void hostsRouteWithoutAnIdIsRefused() throws Exception {
    String refusal = "The route from direct:orders has no id of its own, and cannot be guarded";
    assertThatThrownBy(
            () -> new HostApplication(home, "*", r -> r.from("direct:orders").to(INSERT)))
        .hasStackTraceContaining(refusal);

    try (CamelContext started = new DefaultCamelContext()) {
      RouteBuilder.addRoutes(started, r -> r.from("direct:orders").to("mock:out"));
      started.start();
      Sluice sluice =
          Sluice.builder()
              .home(home.root())
              .dataSource(home.database().dataSource())
              .guard("route*")
              .build();
      assertThatThrownBy(() -> sluice.install(started)).hasMessageContaining(refusal);
      assertThat(started.createProducerTemplate().requestBody("direct:orders", "goes on"))
          .isEqualTo("goes on");
    }
  }
}
