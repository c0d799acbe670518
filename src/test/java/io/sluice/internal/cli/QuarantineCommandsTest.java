package io.sluice.internal.cli;

import static io.sluice.internal.cli.CliHome.Result.done;
import static io.sluice.internal.cli.CliHome.Result.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.cli.CliHome.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QuarantineCommandsTest extends CommandsOnBothDatabases {
  private static final String STATUSES = "select status from sluice_held order by id";

  @BeforeEach
  void holdTwoPayments() {
    cli.withHeldPayments();
  }

  @Test
  void listsWhatIsHeldAndWhatItWaitsFor() {
    assertThat(cli.out("quarantine", "list", "--code", "BAD_DATE", "--source", "payments.csv"))
        .isEqualTo(
            """
            ID  PROCESS   SOURCE        LINE  CODES     PAYLOAD                   REASONS
             2  payments  payments.csv     5  BAD_DATE  4,Iris,Omar,20240230,7.5  date: "20240230" is not a day in the calendar
            """);
    assertThat(cli.timeless("quarantine", "list", "--json", "--limit", "1"))
        .isEqualTo(
            """
            [{"id":1,"process":"payments","source":"payments.csv","line":3,"row_key":"2",\
            "payload":"2,Marc,Peter,20240101,12.3","status":"held","held_at":"TIME",\
            "resolved_at":null,"version":1,"codes":["INVALID_RECEIVER"],"errors":[{\
            "code":"INVALID_RECEIVER","place":"receiver",\
            "message":"ref_receiver has no row with name = \\"Peter\\"",\
            "missing_value":"Peter","status":"open"}]}]
            """);
    assertThat(cli.out("quarantine", "list", "--process", "senders", "--json")).isEqualTo("[]\n");
    assertThat(cli.out("errors", "--values"))
        .isEqualTo(
            """
            PROCESS   CODE              MISSING VALUE  OPEN ROWS  WOULD RELEASE  WAITS FOR
            payments  INVALID_RECEIVER  Peter                  1              1  a matching row in ref_receiver
            """);
    assertThat(cli.timeless("errors", "--json", "--code", "BAD_DATE"))
        .isEqualTo(
            """
            [{"process":"payments","code":"BAD_DATE","open_rows":1,"first_seen":"TIME",\
            "last_seen":"TIME","waits_for":"a corrected delivery, or an operator",\
            "severity":"error"}]
            """);
  }

  @Test
  void aFixSaysWhatRemainsAndIsKeptWithWhoWhenAndTheOldValues() {
    assertThat(cli.sluice("quarantine", "fix", "2", "date=20240229", "receiver=@a=b"))
        .isEqualTo(
            done(
                """
                Fixed 1 record, and triggered payments.
                Record 2 still has INVALID_RECEIVER (receiver): \
                ref_receiver has no row with name = "@a=b"
                """));
    assertThat(cli.home.resolve("data/inbox/payments.ok")).exists();
    cli.out("run", "--once");

    assertThat(cli.timeless("quarantine", "show", "2"))
        .isEqualTo(
            """
            id       2
            version  2
            process  payments
            status   held
            source   payments.csv
            line     5
            row key  4
            held at  TIME
            payload  4,Iris,Omar,20240230,7.5

            Values:
              id        4
              sender    Iris
              receiver  @a=b
              date      20240229
              amount    7.5

            Errors:
              resolved  BAD_DATE (date): date: "20240230" is not a day in the calendar
              open  INVALID_RECEIVER (receiver): ref_receiver has no row with name = "@a=b"

            History:
              TIME  fix by olga: date: "20240230" -> "20240229", receiver: "Omar" -> "@a=b"
            """);
    assertThat(cli.json("quarantine", "show", "2", "--json").at("/history/0/acted_at").asText())
        .isEqualTo(CliHome.NOW.toString());
    assertThat(cli.json("quarantine", "list", "--code", "BAD_DATE", "--json")).isEmpty();
  }

  @Test
  void refusesWhatIsUnclearOrOutdatedAndChangesNothing() {
    cli.out("quarantine", "retry", "1");

    assertThat(cli.sluice("quarantine", "discard"))
        .isEqualTo(
            refused("Say which records: by their ids, or by --process, --code or --source."));
    assertThat(cli.sluice("quarantine", "discard", "1", "99"))
        .isEqualTo(refused("There is no record 99 in the quarantine."));
    assertThat(cli.sluice("quarantine", "discard", "1", "--if-version", "1"))
        .isEqualTo(refused("Record 1 is at version 2, not 1. Look at it again."));
    assertThat(cli.sluice("quarantine", "discard", "1", "2", "--code", "INVALID_RECEIVER"))
        .isEqualTo(refused("Record 2 does not fit the filter."));
    assertThat(cli.sluice("quarantine", "discard", "--process", "paymnts"))
        .isEqualTo(refused("Unknown process \"paymnts\". Did you mean \"payments\"?"));
    assertThat(cli.sluice("quarantine", "fix", "1"))
        .isEqualTo(refused("Say what to change, as COLUMN=VALUE."));
    assertThat(cli.sluice("quarantine", "fix", "1", "date"))
        .isEqualTo(refused("\"date\" is neither a record's id nor COLUMN=VALUE."));
    assertThat(cli.sluice("quarantine", "fix", "1", "date=1", "DATE=2"))
        .isEqualTo(refused("The column \"date\" is given twice."));
    assertThat(cli.sluice("quarantine", "fix", "1", "id=1").err()).contains("--overwrite");
    assertThat(cli.rows("select status, version from sluice_record order by id"))
        .containsExactly("held,2", "held,1");

    cli.out("quarantine", "discard", "1", "--if-version", "2");
    assertThat(cli.sluice("quarantine", "discard", "1"))
        .isEqualTo(refused("Record 1 is discarded, not held."));
  }

  @Test
  void aFilterReachesEveryPageAndNothingElse() {
    cli.deliver("payments-many.csv", CliHome.payments(2100, "Ana"));
    cli.out("run", "--once");

    Result table = cli.sluice("quarantine", "list");
    assertThat(table.out()).hasLineCount(101);
    assertThat(table.err()).isEqualTo("There are more than these 100. \"--limit 0\" lists all.\n");
    assertThat(cli.json("quarantine", "list", "--json")).hasSize(2102);

    assertThat(cli.sluice("quarantine", "fix", "--source", "payments-many.csv", "receiver=Anna"))
        .isEqualTo(done("Fixed 2100 records, and triggered payments.\n"));
    assertThat(cli.sluice("quarantine", "discard", "--code", "BAD_DATE"))
        .isEqualTo(done("Discarded 1 record, and triggered payments.\n"));
    cli.out("run", "--once");

    assertThat(cli.rows("select status, count(*) from sluice_held group by status order by status"))
        .containsExactly("discarded,1", "held,1", "released,2100");
    assertThat(cli.rows("select payments from totals where receiver = 'Anna'"))
        .containsExactly("2102");
    assertThat(
            cli.json("quarantine", "list", "--status", "discarded", "--json")
                .findValuesAsText("id"))
        .containsExactly("2");
  }

  @Test
  void actsWhileAProcessFileIsBroken() {
    cli.write("config/processes/payments.yaml", "kind: [");

    assertThat(cli.out("quarantine", "retry", "1", "2"))
        .isEqualTo("Retried 2 records, and triggered payments.\n");
    assertThat(cli.out("quarantine", "discard", "2"))
        .isEqualTo("Discarded 1 record, and triggered payments.\n");
    assertThat(cli.json("quarantine", "show", "1", "--json").at("/values/receiver").asText())
        .isEqualTo("Peter");
    assertThat(cli.json("errors", "--json")).hasSize(1);
    assertThat(cli.json("runs", "payments", "--json")).hasSize(1);
    assertThat(cli.sluice("quarantine", "fix", "1", "receiver=Anna").status()).isEqualTo(2);
    assertThat(cli.rows(STATUSES)).containsExactly("held", "discarded");
  }

  @Test
  void recordsOfAProcessThatIsGoneCanOnlyBeDiscardedAndOweNoRun() throws IOException {
    Files.delete(cli.home.resolve("config/processes/payments.yaml"));
    Files.delete(cli.home.resolve("config/processes/totals.yaml"));

    assertThat(cli.json("status", "--json").findValuesAsText("state"))
        .containsExactly("idle", "idle", "removed");
    assertThat(cli.sluice("quarantine", "retry", "1").err()).contains("disabled or gone");
    assertThat(cli.out("quarantine", "discard", "--process", "payments"))
        .isEqualTo("Discarded 2 records.\n");

    assertThat(cli.rows("select process from sluice_trigger")).isEmpty();
    assertThat(cli.home.resolve("data/inbox")).isEmptyDirectory();
  }

  @Test
  void controlCharactersInHeldDataAreSpeltOut() {
    String receiver = "\033[2J\u009b\u202e";
    cli.deliver("payments-odd.csv", CliHome.payments(1, receiver));
    cli.out("run", "--once");
    String id = cli.rows("select max(id) from sluice_held").get(0);

    for (String command :
        List.of(
            "quarantine list",
            "quarantine show " + id,
            "errors --values",
            "quarantine list --json")) {
      assertThat(cli.out(command.split(" ")))
          .contains("\\u001b[2J\\u009b\\u202e")
          .doesNotContain("\033", "\u009b", "\u202e");
    }
    assertThat(cli.json("quarantine", "show", id, "--json").at("/values/receiver").asText())
        .isEqualTo(receiver);
  }
}
