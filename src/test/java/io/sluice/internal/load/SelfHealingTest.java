package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.OnBothDatabases;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SelfHealingTest extends OnBothDatabases {
  private static final String HEADER = "id,sender,receiver,date,amount";

  @BeforeEach
  void declarePayments() {
    home.load("senders", "key: [name]\ncolumns: {name: text}")
        .load("receivers", "key: [name]\ncolumns: {name: text}")
        .load("payments", payments(""))
        .process(
            "totals",
            """
            kind: load
            after: [payments]
            query: {sql: "select receiver, sum(amount) as total from payments group by receiver"}
            key: [receiver]
            mode: snapshot
            columns: {receiver: text, total: "decimal(18,2)"}
            """)
        .deliver("senders.csv", "name", "Marc")
        .deliver("receivers.csv", "name", "Anna");
  }

  private static String payments(String more) {
    return """
        key: [id]
        columns:
          id: integer
          sender: text
          receiver: text
          date: {type: date, format: yyyyMMdd}
          amount: "decimal(18,2)"
        rules:
          INVALID_SENDER: {lookup: senders, match: {sender: name}}
          INVALID_RECEIVER: {lookup: receivers, match: {receiver: name}}
        """
        + more;
  }

  private void holdPeter() {
    home.deliver("payments.csv", HEADER, "1,Marc,Anna,20240101,5", "2,Marc,Peter,20240101,12.3")
        .runOnce();
  }

  @Test
  void loadsTheGoodRowAndHoldsTheOtherWithItsReason() {
    holdPeter();

    assertThat(home.rows("select * from payments")).containsExactly("1,Marc,Anna,2024-01-01,5.00");
    assertThat(home.rows("select process, source, line, row_key, payload, status from sluice_held"))
        .containsExactly("payments,payments.csv,3,2,2,Marc,Peter,20240101,12.3,held");
    assertThat(home.rows("select code, place, message, status from sluice_errors"))
        .containsExactly(
            "INVALID_RECEIVER,receiver,receivers has no row with name = \"Peter\",open");
    assertThat(home.rows("select process, code, open_rows, waits_for from sluice_open_errors"))
        .containsExactly("payments,INVALID_RECEIVER,1,a matching row in receivers");
    assertThat(home.files("inbox")).isEmpty();
  }

  @Test
  void referenceWithoutTheMissingValueStartsNoRun() {
    holdPeter();

    assertThat(home.deliver("receivers.csv", "name", "Paul").runOnce())
        .containsExactly("receivers file: 1 selected, 1 inserted");
  }

  @Test
  void referenceWithTheMissingValueReleasesTheRowAndDownstreamFollows() {
    holdPeter();

    assertThat(home.deliver("receivers.csv", "name", "Peter").runOnce())
        .containsExactly(
            "receivers file: 1 selected, 1 inserted",
            "payments resolver: 1 selected, 1 inserted, 1 released",
            "totals upstream: 2 selected, 1 inserted, 1 skipped");
    assertThat(home.rows("select * from totals order by 1"))
        .containsExactly("Anna,5.00", "Peter,12.30");
    assertThat(home.quarantine()).containsExactly("2,released");
    assertThat(home.rows("select status from sluice_errors")).containsExactly("resolved");
    assertThat(home.rows("select * from sluice_open_errors")).isEmpty();
    assertThat(home.value("select count(source) from sluice_runs where cause = 'resolver'"))
        .isEqualTo("0");
  }

  @Test
  void insertFromOutsideIsFoundAtStart() {
    holdPeter();
    home.execute("insert into receivers values ('Peter')");

    assertThat(home.runOnce())
        .containsExactly(
            "payments resolver: 1 selected, 1 inserted, 1 released",
            "totals upstream: 2 selected, 1 inserted, 1 skipped");
  }

  @Test
  void insertFromOutsideIsFoundWhileRunning() {
    home.deliver("payments.csv", HEADER, "2,Marc,Peter,20240101,12.3");
    home.set("sluice.resolver.every", "300ms").start(builder -> builder);
    home.settle();

    home.execute("insert into receivers values ('Peter')");

    await().until(() -> home.rows("select * from totals").contains("Peter,12.30"));
    assertThat(home.value("select count(*) from sluice_runs where cause = 'resolver'"))
        .isEqualTo("1");
  }

  @Test
  void rowWithOneOfTwoErrorsMendedStaysHeldAndTheResolverRests() {
    home.deliver("payments.csv", HEADER, "3,Nobody,Peter,20240101,1").runOnce();
    assertThat(home.openErrors()).containsExactly("3,INVALID_RECEIVER", "3,INVALID_SENDER");

    assertThat(home.deliver("receivers.csv", "name", "Peter").runOnce())
        .containsExactly(
            "receivers file: 1 selected, 1 inserted", "payments resolver: 1 selected, 1 held");
    assertThat(home.openErrors()).containsExactly("3,INVALID_SENDER");
    assertThat(home.runOnce()).isEmpty();
  }

  @Test
  void releaseNeverOverwritesANewerDelivery() {
    holdPeter();
    home.deliver("payments.csv", HEADER, "2,Marc,Anna,20240102,99").runOnce();

    assertThat(home.deliver("receivers.csv", "name", "Peter").runOnce()).hasSize(1);
    assertThat(home.quarantine()).containsExactly("2,superseded");
    assertThat(home.value("select * from payments where id = 2"))
        .isEqualTo("2,Marc,Anna,2024-01-02,99.00");
  }

  @Test
  void processThatIsDownstreamAndSolvableRunsOnce() {
    home.load("payments", payments("after: [receivers]"));
    holdPeter();

    assertThat(home.deliver("receivers.csv", "name", "Peter").runOnce())
        .filteredOn(run -> run.startsWith("payments"))
        .containsExactly("payments upstream: 1 selected, 1 inserted, 1 released");
  }

  @Test
  void errorThatOnlyTheSenderCanMendStartsNoRun() {
    home.deliver("payments.csv", HEADER, "4,Marc,Anna,20230229,1").runOnce();

    assertThat(home.deliver("receivers.csv", "name", "Peter").runOnce()).hasSize(1);
    assertThat(home.value("select code, waits_for from sluice_open_errors"))
        .isEqualTo("BAD_DATE,a corrected delivery, or an operator");
  }

  @Test
  void changedProcessFileRechecksWhatIsHeld() {
    holdPeter();
    home.load("payments", payments("").replaceFirst("  INVALID_RECEIVER.*\n", ""));

    assertThat(home.runOnce()).contains("payments resolver: 1 selected, 1 inserted, 1 released");
  }

  @Test
  void releaseChecksEveryRuleAgain() {
    holdPeter();
    home.execute("delete from senders", "insert into receivers values ('Peter')");

    assertThat(home.runOnce()).containsExactly("payments resolver: 1 selected, 1 held");
    assertThat(home.openErrors()).containsExactly("2,INVALID_SENDER");
  }
}
