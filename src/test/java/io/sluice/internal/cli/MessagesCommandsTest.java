package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.cli.CliHome.Result;
import io.sluice.testing.Store;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MessagesCommandsTest {
  @ParameterizedTest
  @EnumSource(Store.class)
  void anOperatorChecksPausesListsCancelsAndRetries(Store store, @TempDir Path folder) {
    CliHome desk = new CliHome(folder, store);
    desk.write(
        "config/processes/orders.yaml",
        "kind: package\ninterfaces: {order: {file: 'o*'}}\nid: /id\ncorrelate: /to\nto: 'sql:insert into booked values (:#id)'");
    desk.out("sql", "create table booked (id integer check (id > 0))");
    desk.deliver(
        "o.jsonl",
        "{\"id\": -1, \"to\": \"A\"}\n{\"id\": 2, \"to\": \"A\"}\n{\"id\": 3}\n{\"id\": 3}\n{\"id\": 4}\n{");

    assertThat(desk.out("check", "data/inbox/o.jsonl"))
        .startsWith("o.jsonl for orders would load: 6 selected, 3 inserted, 1 skipped, 2 held")
        .contains("DELIVERY_FAILED", "MALFORMED_ROW");
    assertThat(
            desk.rows(
                "select (select count(*) from booked) + (select count(*) from sluice_messages) as n"))
        .containsExactly("0");

    assertThat(desk.sluice("pause", "orders")).isEqualTo(Result.done("Paused orders.\n"));
    assertThat(desk.sluice("pause", "orders"))
        .isEqualTo(Result.done("orders is paused already.\n"));
    assertThat(desk.sluice("pause", "ordres").status()).isEqualTo(2);
    desk.out("run", "--once");
    assertThat(desk.out("status")).contains("paused", "orders: 4 waiting, the oldest for ");
    assertThat(desk.json("status", "--json").at("/processes/0/backlog").asInt()).isEqualTo(4);

    List<String> ids = desk.json("messages", "list", "--json").findValuesAsText("id");
    assertThat(desk.sluice("messages", "retry", ids.get(0)))
        .isEqualTo(Result.refused("Message " + ids.get(0) + " is waiting, not held."));
    assertThat(desk.out("messages", "cancel", ids.get(2))).isEqualTo("Cancelled 1 message.\n");
    assertThat(desk.sluice("messages", "cancel").status()).isEqualTo(2);
    assertThat(desk.out("resume", "orders")).isEqualTo("Resumed orders.\n");
    desk.out("run", "--once");
    assertThat(desk.json("messages", "list", "--json").findValuesAsText("status"))
        .containsExactly("held", "waiting", "cancelled", "delivered", "held");

    assertThat(desk.out("messages", "retry", "--key", "A"))
        .isEqualTo("Retried 1 message, and triggered orders.\n");
    assertThat(desk.out("messages", "cancel", "--status", "held"))
        .isEqualTo("Cancelled 2 messages.\n");
    desk.out("run", "--once");
    assertThat(desk.rows("select id from booked order by id")).containsExactly("2", "4");
    assertThat(desk.rows("select action from sluice_audit order by id"))
        .containsExactly("pause", "cancel", "resume", "retry", "cancel");
  }
}
