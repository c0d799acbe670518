package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Tripwires;
import java.nio.file.Files;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InterruptedCheckTest extends OnBothDatabases {
  private static final String TABLES =
      "select table_schema, table_name from information_schema.tables where table_schema not like 'pg_temp%' order by 1, 2";

  /** The check dies with rows in its stand-in, and held records as the last thing that it wrote. */
  @Test
  void theNextCommandWorksAndFindsNothingOfIt() throws Exception {
    home.load("t", "key: [id]\ncolumns: {id: integer, amount: integer}");
    Stream<String> rows =
        IntStream.range(0, 30_000).mapToObj(id -> id + "," + (id < 20_000 ? "1" : "many"));
    Files.write(home.root().resolve("t.csv"), Stream.concat(Stream.of("id,amount"), rows).toList());
    Tripwires wires = new Tripwires(home, store);
    wires.arm("late", "sluice_record", "row_key = '29000'");
    List<String> before = home.rows(TABLES);
    home.close();

    try (SluiceProcess check = new SluiceProcess(home, "check", "t.csv")) {
      wires.awaitTrip();
      check.kill();
    }
    wires.disarm("late");

    // As a host would open it, with none of Sluice's help.
    DatabaseAddress address = home.address();
    DriverManager.getConnection(address.url(), address.user(), address.password()).close();
    try (SluiceProcess next = new SluiceProcess(home, "sql", "select id from sluice_held")) {
      assertThat(next.awaitExit()).as(next.err()).isZero();
      assertThat(next.out()).isEqualTo("id\n");
    }
    assertThat(home.rows(TABLES)).isEqualTo(before);
  }
}
