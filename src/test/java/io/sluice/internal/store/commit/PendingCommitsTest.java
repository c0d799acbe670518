package io.sluice.internal.store.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.JoinedTransaction;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.dialect.SessionZone;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.store.StoreException;
import io.sluice.testing.CommitFaults;
import io.sluice.testing.CommitFaults.Step;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.Target;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What a session has done in Sluice's database is done again exactly, or not at all. */
class PendingCommitsTest extends OnBothDatabases {
  private static final String INSERT = "insert into sluice_test (id) values (?)";

  @BeforeEach
  void makeTables() {
    home.useTarget(CommitFaults.before(Target.H2.newDatabase(home.root())));
    home.execute("create table target (id bigint)");
    home.execute(
        """
        create table sluice_test (id bigint, text varchar, amount numeric(20,4), content bytea,
          happened timestamp with time zone)
        """,
        "insert into sluice_process (name, fingerprint) values ('p', '')");
  }

  @AfterEach
  void disarm() {
    CommitFaults.disarm();
  }

  private Session coordinated() {
    Session session = home.database().session();
    session.coordinate("p");
    session.on("dwh").update("insert into target values (?)", 1);
    return session;
  }

  private static void commitOnlyTheTarget(Session session) {
    CommitFaults.arm(Step.AFTER_TARGET, 0, CommitFaults::cut);
    assertThatThrownBy(session::commit).isInstanceOf(StoreException.class);
    session.rollback();
  }

  private void lockAsAnOperatorDoes() {
    try (Session session = home.database().session()) {
      ProcessStates.lockForOperator(session, "p", 10);
      session.commit();
    }
  }

  @Test
  void everyValueComesBackAndWhatWasRolledBackDoesNot() {
    String large = "ä😀".repeat(400_000);
    try (Session session = coordinated()) {
      session.update(
          "insert into sluice_test values (?, ?, ?, ?, ?)",
          1,
          "a'😀",
          new BigDecimal("1234567890123456.7891"),
          new ByteArrayInputStream(new byte[] {1, 2}),
          Instant.parse("2024-03-31T01:30:00.123456Z"));
      InlineTable ids = InlineTable.of(session.dialect(), List.of(ColumnType.INTEGER));
      session.update(
          "insert into sluice_test (id) select sluice_v0 from " + ids.sql(),
          ids.parameter(List.of(2L, 3L)));
      session
          .dialect()
          .insert(
              session, "sluice_test", List.of("id"), List.of(new Object[] {4L}, new Object[] {5L}));
      // These fill several blocks, and the savepoint falls inside one of them.
      Savepoint savepoint = null;
      for (int id = 6; id < 11; id++) {
        savepoint = id == 7 ? session.savepoint() : savepoint;
        session.update("insert into sluice_test (id, text) values (?, ?)", id, large);
      }
      session.on("dwh").update("insert into target values (?)", 2);
      session.rollback(savepoint);
      assertThat(session.attempt(() -> session.update(INSERT, "no number"), any -> true))
          .isPresent();
      session.execute("delete from sluice_test where id = 3");
      commitOnlyTheTarget(session);
      assertThatThrownBy(session::commit).hasMessageContaining("has yet to be completed");
    }
    assertThat(home.rows("select id from sluice_test")).isEmpty();

    lockAsAnOperatorDoes();
    lockAsAnOperatorDoes();

    assertThat(home.rows("select id from target")).containsExactly("1");
    assertThat(home.rows("select id from sluice_test order by id"))
        .containsExactly("1", "2", "4", "5", "6");
    assertThat(home.value("select text from sluice_test where id = 6")).isEqualTo(large);
    assertThat(
            home.rows(
                """
        select text, amount, octet_length(content) from sluice_test
        where happened = timestamp with time zone '2024-03-31 01:30:00.123456+00'
        """))
        .containsExactly("a'😀,1234567890123456.7891,2");
  }

  @Test
  void commitThatWasCompletedWithinAnotherPendingOneIsDoneOnce() {
    for (int id = 1; id <= 2; id++) {
      try (Session session = coordinated()) {
        session.completeCommits("p");
        session.update("update sluice_test set id = id * 10");
        session.update(INSERT, id);
        commitOnlyTheTarget(session);
      }
    }
    lockAsAnOperatorDoes();
    assertThat(home.rows("select id from sluice_test order by id")).containsExactly("2", "10");
  }

  @Test
  void receiptsAreRemovedUnlessTheirCommitIsPending() {
    try (Session session = coordinated()) {
      session.update(INSERT, 1);
      commitOnlyTheTarget(session);
    }
    try (Session session = home.database().session()) {
      session.coordinate("another");
      for (int i = 0; i < 51; i++) {
        session.on("dwh").update("insert into target values (?)", i);
        session.commitLazily();
      }
      assertThat(session.on("dwh").number("select count(*) from sluice_receipt")).isEqualTo(1);
    }
    lockAsAnOperatorDoes();
    assertThat(home.rows("select id from sluice_test")).containsExactly("1");
  }

  @Test
  void statementsRunAgainInTheZoneThatTheyHad() {
    try (Session session = coordinated()) {
      session.run(it -> SessionZone.set(session.dialect(), it, "Asia/Tokyo"));
      session.execute(
          "insert into sluice_test (happened) values (timestamp '2024-01-01 09:00:00')");
      commitOnlyTheTarget(session);
      session.read(it -> SessionZone.setAndCommit(session.dialect(), it, "UTC"));
    }
    try (Session session = home.database().session()) {
      session.completeCommits("p");
      session.execute(
          "insert into sluice_test (happened) values (timestamp '2024-01-01 00:00:00')");
      session.commit();
    }
    assertThat(
            home.value(
                "select count(*) from sluice_test where happened = timestamp with time zone '2024-01-01 00:00:00+00'"))
        .isEqualTo("2");
  }

  @Test
  void statementThatIsRefusedOnlyNowWaitsAndSaysWhy() {
    home.execute("alter table sluice_test add unique (id)");
    try (Session session = coordinated()) {
      session.update(INSERT, 1);
      commitOnlyTheTarget(session);
    }
    home.execute("insert into sluice_test (id) values (1)");
    assertThatThrownBy(this::lockAsAnOperatorDoes)
        .hasMessageStartingWith("p cannot complete work that dwh has committed");

    home.execute("update sluice_test set id = 2");
    lockAsAnOperatorDoes();
    assertThat(home.rows("select id from sluice_test order by id")).containsExactly("1", "2");
  }

  @Test
  void commitThatFailsInATransactionOfTheHostLeavesNoReceiptOpen() {
    Database database = home.database();
    TransactionTemplate host =
        new TransactionTemplate(new DataSourceTransactionManager(database.dataSource()));
    AtomicBoolean completed = new AtomicBoolean();
    Runnable recordFailure =
        () -> {
          lockAsAnOperatorDoes();
          completed.set(true);
        };
    Runnable message =
        () -> {
          JoinedTransaction joined = JoinedTransaction.in(database, "p", () -> {}).orElseThrow();
          joined.session().on("dwh").update("insert into target values (?)", 1);
          joined.keep(() -> {}, recordFailure);
          CommitFaults.arm(
              Step.BEFORE_TARGET,
              0,
              any -> {
                throw new SQLException("refused");
              });
        };
    assertThatThrownBy(() -> host.executeWithoutResult(any -> message.run()))
        .isInstanceOf(StoreException.class);
    assertThat(completed).isTrue();
    assertThat(home.rows("select id from target")).isEmpty();
    assertThat(home.rows("select id from sluice_commit")).isEmpty();
  }

  @Test
  void targetThatIsOnlyReadGetsNoReceipts() {
    try (Session session = home.database().session()) {
      session.coordinate("p");
      session
          .on("dwh")
          .attempt(
              () ->
                  session.on("dwh").number("select 1 from target where 'update' = '' for update"));
      session.update(INSERT, 1);
      session.commit();
    }
    assertThat(
            home.rows("select 1 from information_schema.tables where table_name like '%receipt'"))
        .isEmpty();
    assertThat(home.rows("select id from sluice_test")).containsExactly("1");
  }
}
