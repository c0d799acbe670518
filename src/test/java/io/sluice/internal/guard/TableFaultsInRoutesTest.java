package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Store;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A fault of the whole table holds nothing, and a value that the table would change is held. */
class TableFaultsInRoutesTest extends RoutesOnBothDatabases {
  private void start(String uri) throws Exception {
    host =
        new HostApplication(
            home, r -> r.from("direct:orders").routeId("orders").split(body()).to(uri));
  }

  private void assertThatTheRunFailsAndHoldsNothing() {
    assertThat(host.sendIds(1, 2).getException()).isNotNull();
    assertThat(held.runs("orders")).containsExactly("failed,0,0,0,0,0");
    assertThat(home.quarantine()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "insert into missing values (:#id)",
        "insert into t (missing) values (:#id)",
        "insert into t values (missing(:#id))",
        "insert into wide (n) values (:#id)"
      })
  void whatTheDatabaseLacksFailsTheRun(String statement) throws Exception {
    home.execute("create table wide (n integer, required integer not null)");
    start("sql:" + statement);

    assertThatTheRunFailsAndHoldsNothing();
  }

  @Test
  void missingRightFailsTheRunEvenIfFailuresAreIgnored() throws Exception {
    home.process("orders", "kind: route\nonFailure: ignore");
    String user = "u" + UUID.randomUUID().toString().replace("-", "");
    home.execute("create user " + user + " password 'reader'");
    String url =
        store == Store.H2
            ? home.address().url().replaceFirst(";.*", ";DATABASE_TO_LOWER=TRUE")
            : home.address().url().replaceFirst("\\?.*", "");
    host =
        new HostApplication(
            home,
            r -> {
              r.bindToRegistry("reader", new DriverManagerDataSource(url, user, "reader"));
              r.from("direct:orders")
                  .routeId("orders")
                  .split(body())
                  .to(INSERT + "?data-source=#reader");
            });

    assertThatTheRunFailsAndHoldsNothing();
    assertThat(held.lastMessage()).containsAnyOf("Not enough rights", "permission denied");
  }

  @Test
  void retryFailsWhileTheTableIsGoneAndLeavesTheRecordsAsTheyWere() throws Exception {
    start(INSERT);
    host.sendIds(-1);
    List<String> errors = home.rows("select message from sluice_errors");
    home.execute("drop table t");

    host.retryAll();

    assertThat(held.runs("orders")).last().isEqualTo("failed,0,0,0,0,0");
    assertThat(home.rows("select message from sluice_errors")).isEqualTo(errors);
  }

  @Test
  void errorDoesNotShowAShortSecretOfTheRoute() throws Exception {
    write(
        "routes/orders.yaml",
        """
        - from:
            uri: timer:once?repeatCount=1&delay=0
            steps: [to: "sql:insert into t values (cast('{{tenant.password:q7x}}' as integer))"]
        """);

    runOnce();

    assertThat(home.value("select message from sluice_errors"))
        .contains("***")
        .doesNotContain("q7x");
  }

  @Test
  void addressThatARecordHasMadeIsThatRecordsFault() throws Exception {
    host =
        new HostApplication(
            home,
            r -> {
              r.from("direct:orders")
                  .routeId("orders")
                  .split(body())
                  .toD("direct:to${body[id]}?block=false");
              r.from("direct:to1").to(INSERT);
            });

    host.sendIds(2, 1);

    assertThat(stored()).containsExactly(1);
    assertThat(home.quarantine()).containsExactly("2,held");
  }

  @Test
  void numberThatItsColumnWouldRoundIsHeldUntilTheColumnIsWider() throws Exception {
    home.execute("create table paid (id integer, amount decimal(9, 2))");
    start("sql:insert into paid values (:#id, :#amount)");

    host.send(
        List.of(
            Map.of("id", 1, "amount", new BigDecimal("1.500")),
            Map.of("id", 2, "amount", new BigDecimal("1.005")),
            Map.of("id", 3, "amount", 0.1 + 0.2),
            Map.of("id", 4, "amount", 2.675)));

    assertThat(home.rows("select id from paid order by id")).containsExactly("1", "3");
    assertThat(home.value("select message from sluice_errors order by held_id"))
        .contains("1.005 would be rounded");
    home.execute("alter table paid alter column amount set data type decimal(9, 3)");
    host.retryAll();
    assertThat(home.rows("select id from paid where amount in (1.005, 2.675) order by id"))
        .containsExactly("2", "4");
  }
}
