package io.sluice.internal.cli;

import static io.sluice.internal.cli.CliHome.Result.done;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AcceptCommandTest extends CommandsOnBothDatabases {
  private static final String FILE = "id,amount,unit\n1,500,kg\n2,x,l\n3,500,l\n";

  @BeforeEach
  void holdThree() {
    cli.out("init");
    cli.write(
        "config/processes/stock.yaml",
        """
        kind: load
        file: {match: "stock*"}
        key: [id]
        columns: {id: integer, amount: integer, unit: text}
        rules:
          LARGE: {check: "amount < 100", message: too much}
          UNIT: {check: "unit = 'kg'"}
        """);
    load("stock1", FILE);
  }

  private void load(String name, String text) {
    cli.deliver(name, text);
    cli.out("run", "--once");
  }

  private List<String> warnings() {
    return cli.rows("select code, row_key, message from sluice_warnings");
  }

  @Test
  void anAcceptanceLoadsTheRowAndOutlastsItsRepeats() {
    assertThat(cli.sluice("quarantine", "accept", "1", "--reason", "counted\ntwice"))
        .isEqualTo(done("Accepted 1 record, and triggered stock.\n"));
    cli.out("run", "--once");
    load("stock2", FILE);
    cli.out("run", "--once");

    assertThat(cli.rows("select id, amount from stock")).containsExactly("1,500");
    assertThat(warnings()).containsExactly("LARGE,1,too much (accepted by olga: counted twice)");
    assertThat(cli.rows("select status from sluice_held order by id"))
        .containsExactly("released", "held", "held");
    assertThat(cli.out("audit")).contains("accept", "record 1: counted");
    assertThat(cli.out("errors", "--code", "LARGE"))
        .isEqualTo(
            """
            PROCESS  CODE   SEVERITY  OPEN ROWS  WAITS FOR
            stock    LARGE  error             1  a row for which amount < 100 holds
            stock    LARGE  warn              1  a row for which amount < 100 holds
            """);

    load("stock3", "id,amount,unit\n1,501,kg\n");
    assertThat(cli.rows("select amount from stock")).containsExactly("500");
    assertThat(warnings()).hasSize(1);
    load("stock4", "id,amount,unit\n1,5,kg\n");
    assertThat(warnings()).isEmpty();
  }

  @Test
  void aCodeAcceptsOnlyThatRule() {
    assertThat(cli.out("quarantine", "accept", "3", "--code", "LARGE", "--reason", "fine"))
        .contains("Record 3 still has UNIT");
    cli.out("run", "--once");
    assertThat(cli.rows("select id from stock")).isEmpty();

    cli.out("quarantine", "fix", "3", "unit=kg");
    cli.out("run", "--once");
    assertThat(warnings()).containsExactly("LARGE,3,too much (accepted by olga: fine)");
  }

  @Test
  void aValueThatDoesNotFitOrAMissingReasonChangesNothing() {
    CliHome.Result unfit = cli.sluice("quarantine", "accept", "1", "2", "--reason", "fine");
    assertThat(unfit.status()).isEqualTo(2);
    assertThat(unfit.err()).contains("Record 2 cannot be accepted", "BAD_AMOUNT");
    assertThat(cli.sluice("quarantine", "accept", "1").status()).isEqualTo(2);
    assertThat(cli.sluice("quarantine", "accept", "1", "--reason", " ").status()).isEqualTo(2);

    cli.out("run", "--once");
    assertThat(cli.rows("select id from stock")).isEmpty();
    assertThat(cli.rows("select action from sluice_audit")).isEmpty();
  }

  @Test
  void anotherKindRefusesWarningsAndAcceptance() {
    cli.out("sql", "create table things (id bigint primary key)");
    cli.out("sql", "insert into things values (1)");
    String post =
        """
        kind: bapi
        function: Z_POST
        events: {from: things, key: id}
        fields: {ID: id}
        deliver: {flat: {}}
        rules: {SMALL: {check: "id > 5", severity: %s}}
        """;
    cli.write("config/processes/post.yaml", post.formatted("warn"));
    assertThat(cli.sluice("check").err()).contains("\"severity: warn\" works only in a load");

    cli.write("config/processes/post.yaml", post.formatted("error"));
    cli.out("trigger", "post");
    cli.out("run", "--once");
    assertThat(cli.sluice("quarantine", "accept", "--process", "post", "--reason", "fine").err())
        .contains("only the records of a load can be accepted");
  }

  @Test
  void aDryRunCountsTheWarningsOfAFileAndLeavesNone() {
    cli.out("quarantine", "accept", "1", "--reason", "fine");

    assertThat(cli.out("check", cli.write("stock9", FILE).toString()))
        .contains("1 row would load with the warning LARGE.");
    assertThat(warnings()).isEmpty();
  }
}
