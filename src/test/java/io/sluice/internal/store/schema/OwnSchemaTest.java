package io.sluice.internal.store.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.internal.cli.CliHome;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.JoinedTransaction;
import io.sluice.internal.store.NamedDatabases;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.Claim;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.table.Catalog;
import io.sluice.testing.DropsDatabases;
import io.sluice.testing.PgBouncer;
import io.sluice.testing.Postgres;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

@Timeout(120)
@ExtendWith(DropsDatabases.class)
class OwnSchemaTest {
  private static final String SETTING = "sluice.database.schema";

  @TempDir private Path folder;
  private String url = "";

  /** H2 is in memory and folds names to upper case, as a host's may. */
  private void newDatabase(Store store) {
    url =
        store == Store.H2
            ? "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=30"
            : Postgres.shared().newDatabase();
  }

  private TestHome home(String name, String schema) {
    return new TestHome(folder.resolve(name), new DatabaseAddress(url, null, null))
        .set(SETTING, schema);
  }

  /** As another program would, which knows nothing of the schema. */
  private JdbcTemplate outsider() {
    return new JdbcTemplate(new DriverManagerDataSource(url));
  }

  private List<String> tablesIn(String schema) {
    return outsider()
        .queryForList(
            "select lower(table_name) from information_schema.tables where lower(table_schema) = ?",
            String.class,
            schema);
  }

  @ParameterizedTest
  @EnumSource(Store.class)
  void twoHomesKeepTheirTablesApartFromTheUsersAndFromEachOther(Store store) {
    newDatabase(store);
    try (TestHome one = home("one", "one");
        TestHome two = home("two", "order")) {
      one.load("t", "key: [n]\ncolumns: {n: integer}").deliver("t.csv", "n", "1", "x");
      two.load("t", "table: u\ncolumns: {n: integer}").deliver("t.csv", "n", "1", "x", "y");
      one.execute(
          "create table things (id bigint primary key)",
          "create table synced (unid varchar)",
          "insert into things select * from "
              + (store == Store.H2 ? "system_range" : "generate_series")
              + "(1, 1000)");
      for (TestHome home : List.of(one, two)) {
        home.process(
                "post",
                "kind: bapi\nfunction: Z\nevents: {from: things, key: id}\nfields: {ID: id}\ndeliver: {flat: {}}")
            .trigger("post")
            .runOnce();
      }
      try (Session first = one.database().session();
          Session second = two.database().session();
          Claim claim = one.database().tryClaim(first, "t").orElseThrow();
          Claim other = two.database().tryClaim(second, "t").orElseThrow()) {
        assertThat(claim).isNotSameAs(other);
        String table = new Catalog(first).find("synced").orElseThrow().sql();
        first.dialect().changeTriggers().create(first, table, "sluice_feed_1");
        first.commit();
        assertThat(first.dialect().changeTriggers().namesOn(first, table))
            .contains("sluice_feed_1");
      }

      outsider().execute("insert into things values (0)");
      outsider().execute("insert into synced values ('A')");

      assertThat(tablesIn("public")).containsExactlyInAnyOrder("t", "u", "things", "synced");
      assertThat(tablesIn("one")).contains("sluice_runs").allMatch(it -> it.startsWith("sluice_"));
      assertThat(
              outsider()
                  .queryForList(
                      "select lower(routine_schema) from information_schema.routines",
                      String.class))
          .doesNotContain("public");
      assertThat(one.rows("select feed, unid from sluice_change"))
          .containsExactly("sluice_feed_1,A");
      assertThat(one.quarantine()).hasSize(1);
      assertThat(two.quarantine()).hasSize(2);
      for (TestHome home : List.of(one, two)) {
        assertThat(home.value("select count(*) from sluice_new_key")).isEqualTo("1");
        assertThat(home.trigger("post").runOnce())
            .containsExactly("post manual: 1 selected, 1 inserted");
      }
      assertThat(new CliHome(two.root()).rows("select count(*) from sluice_held, u"))
          .containsExactly("2");
    }
  }

  @ParameterizedTest
  @EnumSource(Store.class)
  void aHomeWhoseTablesAreElsewhereIsRefusedWithTheStepToTake(Store store) {
    newDatabase(store);
    CliHome home = new CliHome(folder);
    home.environment.putAll(Map.of("SLUICE_DATABASE_URL", url, "SLUICE_DATABASE_SCHEMA", "one"));
    home.out("sql", "select 1");

    home.environment.put("SLUICE_DATABASE_SCHEMA", "two");
    assertRefused(home, "has its tables in the schema one. Set it back");
    home.environment.remove("SLUICE_DATABASE_SCHEMA");
    assertRefused(home, "set sluice.database.schema=one");
    home.environment.put("SLUICE_DATABASE_SCHEMA", "a b");
    assertRefused(home, "letters, digits and underscores");
    assertThat(tablesIn("two")).isEmpty();
    assertThat(tablesIn("public")).isEmpty();

    outsider().execute("drop schema one cascade");
    home.environment.remove("SLUICE_DATABASE_SCHEMA");
    home.out("sql", "select 1");
    home.environment.put("SLUICE_DATABASE_SCHEMA", "one");
    assertRefused(home, "in the schema public. If they are this home's, remove the setting");
    home.environment.put("SLUICE_DATABASE_SCHEMA", "public");
    assertThat(home.rows("select count(*) from sluice_runs")).containsExactly("0");
  }

  private static void assertRefused(CliHome home, String reason) {
    CliHome.Result result = home.sluice("sql", "select 1");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).containsIgnoringCase(reason);
  }

  @ParameterizedTest
  @EnumSource(Store.class)
  void aHostsConnectionServesTwoHomesAndGoesBackAsItCame(Store store) {
    newDatabase(store);
    String ask =
        store == Store.H2 ? "select concat(current_schema, '/', current_path)" : "show search_path";
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url);
      pool.setAutoCommit(false);
      pool.setMaximumPoolSize(2);
      JdbcTemplate host = new JdbcTemplate(pool);
      String path = host.queryForObject(ask, String.class);
      Database one = Database.of(pool, new SchemaChoice("one", "1"), NamedDatabases.none());
      Database two = Database.of(pool, new SchemaChoice("two", "2"), NamedDatabases.none());
      String count = "select count(*) from sluice_mail";

      new TransactionTemplate(new DataSourceTransactionManager(pool))
          .executeWithoutResult(
              any -> {
                JoinedTransaction undone = JoinedTransaction.in(two, null, () -> {}).orElseThrow();
                undone.session().update("insert into sluice_mail values ('b')");
                undone.undo();
                JoinedTransaction kept = JoinedTransaction.in(one, null, () -> {}).orElseThrow();
                kept.session().update("insert into sluice_mail values ('a')");
                kept.keep(() -> {}, () -> {});
                assertThat(host.queryForObject(ask, String.class)).isEqualTo(path);
              });

      for (Database database : List.of(one, two, one)) {
        try (Session session = database.session()) {
          session.rollback();
          assertThat(session.number(count)).isEqualTo(database.equals(one) ? 1 : 0);
        }
        assertThat(host.queryForObject(ask, String.class)).isEqualTo(path);
      }
    }
  }

  /** PostgreSQL creates tables in the schema that has the user's name, once there is one. */
  @Test
  void aSchemaWithTheUsersNameGetsNoneOfTheirTablesAlsoBehindAPooler() throws Exception {
    try (PgBouncer pooler =
        new PgBouncer(folder, Postgres.shared().newDatabase(), "pool_mode = session")) {
      url = pooler.url();
      for (String table : List.of("t", "u")) {
        try (TestHome home = home("one", "postgres")) {
          home.load(table, "columns: {n: integer}").deliver(table + ".csv", "n", "1");
          assertThat(home.runOnce()).containsExactly(table + " file: 1 selected, 1 inserted");
        }
      }
      try (TestHome other = home("two", "two")) {
        other.execute("create table v (n integer)");
      }

      assertThat(tablesIn("public")).containsExactlyInAnyOrder("t", "u", "v");
      assertThat(outsider().queryForObject("show search_path", String.class))
          .isEqualTo("\"$user\", public");
    }
  }
}
