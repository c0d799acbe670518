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
    desk.withHeldPayments();
  }

  @Test
  void listsWhatIsHeldAndWhatItWaitsFor() {
    assertThat(desk.out("quarantine", "list", "--code", "BAD_DATE", "--source", "payments.csv"))
        .isEqualTo(
            """
            ID  PROCESS   SOURCE        LINE  CODES     PAYLOAD
             2  payments  payments.csv     5  BAD_DATE  4,Iris,Omar,20240230,7.5
            """);
    assertThat(desk.timeless("quarantine", "list", "--json", "--limit", "1"))
        .isEqualTo(
            """
            [{"id":1,"process":"payments","source":"payments.csv","line":3,"row_key":"2",\
            "payload":"2,Marc,Peter,20240101,12.3","status":"held","held_at":"TIME",\
            "resolved_at":null,"version":1,"codes":["INVALID_RECEIVER"],"errors":[{\
            "code":"INVALID_RECEIVER","place":"receiver",\
            "message":"ref_receiver has no row with name = \\"Peter\\"",\
            "missing_value":"Peter","status":"open"}]}]
            """);
    assertThat(desk.out("quarantine", "list", "--process", "senders", "--json")).isEqualTo("[]\n");
    assertThat(desk.out("errors", "--values"))
        .isEqualTo(
            """
            PROCESS   CODE              MISSING VALUE  OPEN ROWS  WOULD RELEASE  WAITS FOR
            payments  INVALID_RECEIVER  Peter                  1              1  a matching row in ref_receiver
            """);
    assertThat(desk.timeless("errors", "--json", "--code", "BAD_DATE"))
        .isEqualTo(
            """
            [{"process":"payments","code":"BAD_DATE","open_rows":1,"first_seen":"TIME",\
            "last_seen":"TIME","waits_for":"a corrected delivery, or an operator"}]
            """);
  }

  @Test
  void aFixSaysWhatRemainsAndIsKeptWithWhoWhenAndTheOldValues() {
    assertThat(desk.sluice("quarantine", "fix", "2", "date=20240229", "receiver=@a=b"))
        .isEqualTo(
            done(
                """
                Fixed 1 record, and triggered payments.
                Record 2 still has INVALID_RECEIVER (receiver): \
                ref_receiver has no row with name = "@a=b"
                """));
    assertThat(desk.home.resolve("data/inbox/payments.ok")).exists();
    desk.out("run", "--once");

    assertThat(desk.timeless("quarantine", "show", "2"))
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
    assertThat(desk.json("quarantine", "show", "2", "--json").at("/history/0/acted_at").asText())
        .isEqualTo(CliHome.NOW.toString());
    assertThat(desk.json("quarantine", "list", "--code", "BAD_DATE", "--json")).isEmpty();
  }

  @Test
  void refusesWhatIsUnclearOrOutdatedAndChangesNothing() {
    desk.out("quarantine", "retry", "1");

    assertThat(desk.sluice("quarantine", "discard"))
        .isEqualTo(
            refused("Say which records: by their ids, or by --process, --code or --source."));
    assertThat(desk.sluice("quarantine", "discard", "1", "99"))
        .isEqualTo(refused("There is no record 99 in the quarantine."));
    assertThat(desk.sluice("quarantine", "discard", "1", "--if-version", "1"))
        .isEqualTo(refused("Record 1 is at version 2, not 1. Look at it again."));
    assertThat(desk.sluice("quarantine", "discard", "1", "2", "--code", "INVALID_RECEIVER"))
        .isEqualTo(refused("Record 2 does not fit the filter."));
    assertThat(desk.sluice("quarantine", "discard", "--process", "paymnts"))
        .isEqualTo(refused("Unknown process \"paymnts\". Did you mean \"payments\"?"));
    assertThat(desk.sluice("quarantine", "fix", "1"))
        .isEqualTo(refused("Say what to change, as COLUMN=VALUE."));
    assertThat(desk.sluice("quarantine", "fix", "1", "date"))
        .isEqualTo(refused("\"date\" is neither a record's id nor COLUMN=VALUE."));
    assertThat(desk.sluice("quarantine", "fix", "1", "date=1", "DATE=2"))
        .isEqualTo(refused("The column \"date\" is given twice."));
    assertThat(desk.sluice("quarantine", "fix", "1", "id=1").err()).contains("--overwrite");
    assertThat(desk.rows("select status, version from sluice_record order by id"))
        .containsExactly("held,2", "held,1");

    desk.out("quarantine", "discard", "1", "--if-version", "2");
    assertThat(desk.sluice("quarantine", "discard", "1"))
        .isEqualTo(refused("Record 1 is discarded, not held."));
  }

  @Test
  void aFilterReachesEveryPageAndNothingElse() {
    desk.deliver("payments-many.csv", CliHome.payments(2100, "Ana"));
    desk.out("run", "--once");

    Result table = desk.sluice("quarantine", "list");
    assertThat(table.out()).hasLineCount(101);
    assertThat(table.err()).isEqualTo("There are more than these 100. \"--limit 0\" lists all.\n");
    assertThat(desk.json("quarantine", "list", "--json")).hasSize(2102);

    assertThat(desk.sluice("quarantine", "fix", "--source", "payments-many.csv", "receiver=Anna"))
        .isEqualTo(done("Fixed 2100 records, and triggered payments.\n"));
    assertThat(desk.sluice("quarantine", "discard", "--code", "BAD_DATE"))
        .isEqualTo(done("Discarded 1 record, and triggered payments.\n"));
    desk.out("run", "--once");

    assertThat(
            desk.rows("select status, count(*) from sluice_held group by status order by status"))
        .containsExactly("discarded,1", "held,1", "released,2100");
    assertThat(desk.rows("select payments from totals where receiver = 'Anna'"))
        .containsExactly("2102");
    assertThat(
            desk.json("quarantine", "list", "--status", "discarded", "--json")
                .findValuesAsText("id"))
        .containsExactly("2");
  }

  @Test
  void actsWhileAProcessFileIsBroken() {
    desk.write("config/processes/payments.yaml", "kind: [");

    assertThat(desk.out("quarantine", "retry", "1", "2"))
        .isEqualTo("Retried 2 records, and triggered payments.\n");
    assertThat(desk.out("quarantine", "discard", "2"))
        .isEqualTo("Discarded 1 record, and triggered payments.\n");
    assertThat(desk.json("quarantine", "show", "1", "--json").at("/values/receiver").asText())
        .isEqualTo("Peter");
    assertThat(desk.json("errors", "--json")).hasSize(1);
    assertThat(desk.json("runs", "payments", "--json")).hasSize(1);
    assertThat(desk.sluice("quarantine", "fix", "1", "receiver=Anna").status()).isEqualTo(2);
    assertThat(desk.rows(STATUSES)).containsExactly("held", "discarded");
  }

  @Test
  void recordsOfAProcessThatIsGoneCanOnlyBeDiscardedAndOweNoRun() throws IOException {
    Files.delete(desk.home.resolve("config/processes/payments.yaml"));
    Files.delete(desk.home.resolve("config/processes/totals.yaml"));

    assertThat(desk.json("status", "--json").findValuesAsText("state"))
        .containsExactly("idle", "idle", "removed");
    assertThat(desk.sluice("quarantine", "retry", "1").err()).contains("disabled or gone");
    assertThat(desk.out("quarantine", "discard", "--process", "payments"))
        .isEqualTo("Discarded 2 records.\n");

    assertThat(desk.rows("select process from sluice_trigger")).isEmpty();
    assertThat(desk.home.resolve("data/inbox")).isEmptyDirectory();
  }

  @Test
  void controlCharactersInHeldDataAreSpeltOut() {
    String receiver = "\033[2J\u009b\u202e";
    desk.deliver("payments-odd.csv", CliHome.payments(1, receiver));
    desk.out("run", "--once");
    String id = desk.rows("select max(id) from sluice_held").get(0);

    for (String command :
        List.of(
            "quarantine list",
            "quarantine show " + id,
            "errors --values",
            "quarantine list --json")) {
      assertThat(desk.out(command.split(" ")))
          .contains("\\u001b[2J\\u009b\\u202e")
          .doesNotContain("\033", "\u009b", "\u202e");
    }
    assertThat(desk.json("quarantine", "show", id, "--json").at("/values/receiver").asText())
        .isEqualTo(receiver);
  }
}
