package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class PostgresTest {

  @Test
  void committedRowsOutliveACrashAndEachDatabaseStartsEmpty() throws SQLException {
    try (Postgres server = Postgres.start()) {
      String url = server.newDatabase();
      run(url, "create table kept as select 'äö' as word");

      server.stop();
      assertThatThrownBy(() -> run(url, "select 1")).hasMessageContaining("refused");
      server.restart();

      assertThat(run(url, "select length(word) from kept")).isEqualTo("2");
      assertThat(run(url, "show fsync")).isEqualTo("on");
      assertThat(run(server.newDatabase(), "select to_regclass('kept') is null")).isEqualTo("t");

      server.dropDatabasesAfter(1);
      assertThat(
              run(url, "select string_agg(datname, ',') from pg_database where datname ^@ 'test'"))
          .isEqualTo("test_1");
    }
  }

  private static String run(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet rows = statement.getResultSet();
      rows.next();
      return rows.getString(1);
    }
  }
}
