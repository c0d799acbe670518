package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.cli.CliHome.Result;
import io.sluice.testing.Target;
import java.net.URL;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatabasesCommandTest {
  private static final String URL = "SLUICE_DATABASES_DWH_URL";

  private static final String SYNC =
      """
      kind: sync
      database: dwh
      domino: {url: "http://127.0.0.1:1", scope: people, user: u, password: p}
      form: Person
      columns: {name: {item: Name, type: text, owner: both}}
      """;

  @TempDir Path home;
  private CliHome cli;

  @BeforeEach
  void makeHome() {
    cli = new CliHome(home);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQL_SERVER", "ORACLE"})
  void aSoundDatabasePassesAndIsLeftAsItWas(Target target) throws SQLException {
    String url = target.newDatabase(home);
    String careless =
        target == Target.MARIADB ? "&sessionVariables=default_storage_engine=MyISAM" : "";
    cli.environment.put(URL, url + careless);
    cli.write("config/processes/people.yaml", SYNC);

    Result result = cli.sluice("databases", "test", "dwh");

    assertThat(result.out())
        .doesNotContain("FAILED")
        .contains("ok       triggers log the changes")
        .contains("ok       an existing table merges and cuts no keys", "dwh is ready");
    assertThat(result.status()).isZero();
    assertThat(tablesIn(url)).allMatch(name -> name.startsWith("sluice_change"));
    assertThat(home.resolve("data")).doesNotExist();
  }

  @Test
  void namesTheStatementThatLacksARight() throws SQLException {
    String url = "jdbc:h2:file:" + home.resolve("dwh");
    try (Connection admin = DriverManager.getConnection(url)) {
      admin.createStatement().execute("create user clerk password 'top-secret'");
    }
    cli.environment.put(URL, url + ";USER=clerk;PASSWORD=top-secret");

    Result result = cli.sluice("databases", "test", "dwh");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out())
        .contains("FAILED   tables are created: Not enough rights")
        .contains("Grant this user the rights to create", "The statement: create table")
        .contains("ok       the scratch tables are removed")
        .endsWith("dwh is not ready for Sluice's processes: 1 of 5 checks failed.\n");
  }

  @Test
  void saysWhichDriverIsMissingAndWhereItBelongs() {
    cli.environment.put(URL, "jdbc:db2://127.0.0.1:1/dwh:password=top-secret;");

    Result result = cli.sluice("databases", "test", "dwh", "--json");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out())
        .contains("\"failed\"", "put the driver's jar (com.ibm.db2:jcc) in " + home.resolve("lib"));
    cli.write(
        "config/processes/a.yaml", "kind: load\ndatabase: dwh\nfile: a.csv\ncolumns: {a: text}");
    assertThat(cli.sluice("check").err()).startsWith("No driver takes sluice.databases.dwh.url");
    assertThat(cli.sluice("check").status()).isEqualTo(2);
    assertThat(cli.sluice("run", "--once").status()).isEqualTo(2);
    assertThat(cli.sluice("sql", "--database", "dwh", "select 1").status()).isEqualTo(2);
    assertThat(cli.out("databases", "list"))
        .contains("missing: com.ibm.db2:jcc")
        .doesNotContain("top-secret");
    assertThat(cli.sluice("databases", "test", "dhw"))
        .isEqualTo(
            Result.refused("Unknown database \"dhw\". Set sluice.databases.dhw.url, or name dwh."));
  }

  private static List<String> tablesIn(String url) throws SQLException {
    List<String> names = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet row =
            connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
      while (row.next()) {
        names.add(row.getString("TABLE_NAME").toLowerCase(Locale.ROOT));
      }
    }
    return names.stream().filter(name -> name.startsWith("sluice")).toList();
  }
}
