package io.sluice.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.testing.Postgres;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sender is answered only when its message is on the disk, whoever has committed it. */
class DatabaseCrashTest {
  @Test
  void answeredMessagesAndTheirCountsSurviveThoughCommitsAreAsynchronous(@TempDir Path root)
      throws Exception {
    try (Postgres server = Postgres.start()) {
      DatabaseAddress address = new DatabaseAddress(server.newDatabase(), null, null);
      server.client(
          "psql",
          address,
          "-c",
          "alter system set synchronous_commit = off",
          "-c",
          "alter system set wal_writer_delay = '10s'",
          "-c",
          "create table t (n integer)",
          "-c",
          "checkpoint");
      server.restart();
      try (TestHome home = new TestHome(root, address);
          HostApplication host =
              new HostApplication(
                  home,
                  r ->
                      r.from("direct:orders").routeId("orders").to(RoutesOnBothDatabases.INSERT))) {
        assertThat(IntStream.range(0, 100).parallel().mapToObj(id -> host.send(Map.of("id", id))))
            .noneMatch(Exchange::isFailed);

        server.restart();

        assertThat(
                server.client(
                    "psql",
                    address,
                    "-Atc",
                    "select count(*), (select sum(inserted) from sluice_runs) from t"))
            .isEqualToIgnoringWhitespace("100|100");
      }
    }
  }
}
