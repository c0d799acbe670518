package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoStandIn;
import io.sluice.testing.Postgres;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a server that leaves what nobody waits for in its memory for as long as it can. */
class DatabaseCrashSyncTest {
  private static final String WHOLE =
      "select count(distinct item.unid), count(amount) from item left join price using (unid)";

  @Test
  void whatACrashUndoesOfAPullIsReadAgain(@TempDir Path root) throws IOException, SQLException {
    try (Postgres server = Postgres.start();
        DominoStandIn domino = new DominoStandIn(0);
        TestHome home = new TestHome(root, new DatabaseAddress(server.newDatabase(), null, null))) {
      try (Connection connection = DriverManager.getConnection(home.address().url());
          Statement statement = connection.createStatement()) {
        statement.execute("alter system set wal_writer_delay = '10s'");
        statement.execute("select pg_reload_conf()");
      }
      home.set("sluice.chunk.rows", "10")
          .process(
              "catalog",
              """
              kind: sync
              domino: {url: "%s", scope: catalog, user: demo, password: demo}
              form: Product
              table: item
              columns: {no: {item: No, type: integer}}
              children: {price: {columns: {amount: {item: Price, type: integer}}}}
              """
                  .formatted(domino.url()));
      for (int no = 0; no < 50; no++) {
        domino.database("catalog").create("Product", Map.of("No", no, "Price", List.of(1, 2)));
      }
      domino.clock().advance(Duration.ofHours(1));
      domino.midway(
          DominoCall.QUERY,
          35,
          () -> {
            Awaitility.await().until(() -> home.value(WHOLE).equals("30,60"));
            server.restart();
          });

      home.trigger("catalog").start(builder -> builder.pace(Engine.Pace.ONCE));
      assertThat(home.awaitRuns(1)).singleElement().asString().contains("failed");
      home.close();

      assertThat(home.runOnce()).singleElement().asString().endsWith("50 selected, 50 inserted");
      assertThat(home.value(WHOLE)).isEqualTo("50,100");
    }
  }
}
