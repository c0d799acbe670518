package io.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.SluiceProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2RecoveryTest {
  @TempDir private Path home;

  /** Dies in a transaction that has reached the file. */
  public static final class Crash {
    public static void main(String[] arguments) {
      Database database = Database.visit(Connections.h2In(Path.of("data/db")));
      Session session = database.session();
      session.execute("create table kept (id integer)");
      session.execute("insert into kept values (0)");
      session.commit();
      for (String table : List.of("one", "other")) {
        session.execute("create local temporary table " + table + " (id integer) transactional");
        session.execute("insert into " + table + " select * from system_range(1, 5000)");
        session.execute("insert into kept select * from system_range(1, 5000)");
      }
      database.session().execute("checkpoint");
      Runtime.getRuntime().halt(9);
    }
  }

  @Test
  void aCrashWithRowsInAUsersTemporaryTablesIsRecoveredFromAtTheFirstOpening() throws Exception {
    try (SluiceProcess crash = new SluiceProcess(home, Crash.class)) {
      assertThat(crash.awaitExit()).as(crash.err()).isEqualTo(9);
    }

    try (SluiceProcess next =
        new SluiceProcess(home, Map.of(), List.of(), "sql", "select id from kept")) {
      assertThat(next.awaitExit()).as(next.err()).isZero();
      assertThat(next.out()).isEqualTo("id\n0\n");
    }
  }
}
