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
    CliHome cli = new CliHome(folder, store);
    cli.write(
        "config/processes/orders.yaml",
        "kind: package\ninterfaces: {order: {file: 'o*'}}\nid: /id\ncorrelate: /to\nto: 'sql:insert into booked values (:#id)'");
    cli.out("sql", "create table booked (id integer check (id > 0))");
    cli.deliver(
        "o.jsonl",
        "{\"id\": -1, \"to\": \"A\"}\n{\"id\": 2, \"to\": \"A\"}\n{\"id\": 3}\n{\"id\": 3}\n{\"id\": 4}\n{");

    assertThat(cli.out("check", "data/inbox/o.jsonl"))
        .startsWith("o.jsonl for orders would load: 6 selected, 3 inserted, 1 skipped, 2 held")
        .contains("DELIVERY_FAILED", "MALFORMED_ROW");
    assertThat(
            cli.rows(
                "select (select count(*) from booked) + (select count(*) from sluice_messages) as n"))
        .containsExactly("0");

    assertThat(cli.sluice("pause", "orders")).isEqualTo(Result.done("Paused orders.\n"));
    assertThat(cli.sluice("pause", "orders")).isEqualTo(Result.done("orders is paused already.\n"));
    assertThat(cli.sluice("pause", "ordres").status()).isEqualTo(2);
    cli.out("run", "--once");
    assertThat(cli.out("status")).contains("paused", "orders: 4 waiting, the oldest for ");
    assertThat(cli.json("status", "--json").at("/processes/0/backlog").asInt()).isEqualTo(4);

    List<String> ids = cli.json("messages", "list", "--json").findValuesAsText("id");
    assertThat(cli.sluice("messages", "retry", ids.get(0)))
        .isEqualTo(Result.refused("Message " + ids.get(0) + " is waiting, not held."));
    assertThat(cli.out("messages", "cancel", ids.get(2))).isEqualTo("Cancelled 1 message.\n");
    assertThat(cli.sluice("messages", "cancel").status()).isEqualTo(2);
    assertThat(cli.out("resume", "orders")).isEqualTo("Resumed orders.\n");
    cli.out("run", "--once");
    assertThat(cli.json("messages", "list", "--json").findValuesAsText("status"))
        .containsExactly("held", "waiting", "cancelled", "delivered", "held");

    assertThat(cli.out("messages", "retry", "--key", "A"))
        .isEqualTo("Retried 1 message, and triggered orders.\n");
    assertThat(cli.out("messages", "cancel", "--status", "held"))
        .isEqualTo("Cancelled 2 messages.\n");
    cli.out("run", "--once");
    assertThat(cli.rows("select id from booked order by id")).containsExactly("2", "4");
    assertThat(cli.rows("select action from sluice_audit order by id"))
        .containsExactly("pause", "cancel", "resume", "retry", "cancel");
  }
}
