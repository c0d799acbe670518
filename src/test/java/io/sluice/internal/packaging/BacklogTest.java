package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.testing.Postgres;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import io.sluice.testing.Tripwires;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What makes full packages fast must not change what arrives. */
class BacklogTest extends OnAPackage {
  private static final List<String> IDS =
      IntStream.range(100, 160).mapToObj(i -> (char) ('A' + i % 20) + "" + i).toList();

  @Test
  void aFullPackageIsOneInsertUnlessAMessageIsAtFault() {
    assumeTrue(store != Store.H2, "H2 gets a batch");
    home.execute("alter table booked add statement text default current_query()");
    orders("packaging: {messages: 20}");
    home.deliver(
        "orders.jsonl",
        IDS.stream()
            .map(
                id ->
                    order(id.equals("C142") ? id + "!" : id)
                        .replace(": 5}", id.equals("H147") ? ": 1.255}" : ": 5.10}"))
            .toArray(String[]::new));
    home.runOnce();

    assertThat(booked()).isEqualTo(IDS.stream().filter(id -> !id.matches("C142|H147")).toList());
    assertThat(home.quarantine()).containsExactly("C142,held", "H147,held");
    assertThat(home.value("select count(*) from booked where statement like '%$60)'"))
        .isEqualTo("40");
  }

  @Test
  void aTriggerSeesNoLaterMessageOfThePackage() {
    assumeTrue(store != Store.H2, "H2 gets a batch");
    home.execute(
        """
        create table seen (earlier bigint);
        create function note() returns trigger language plpgsql
        as $$ begin insert into seen select count(*) from booked; return null; end $$;
        create trigger note after insert on booked for each row execute function note()
        """);
    orders("packaging: {messages: 20}");
    deliver(IDS.toArray(String[]::new));
    home.runOnce();

    assertThat(home.value("select count(distinct earlier) from seen")).isEqualTo("60");
  }

  @Test
  void packagesThatACrashOfTheDatabaseUndoesAreDeliveredAgainAndTheLastIsOnDisk(
      @TempDir Path folder) throws IOException {
    assumeTrue(store != Store.H2, "H2 has no server to crash");
    try (Postgres server = Postgres.start();
        TestHome own =
            new TestHome(folder, new DatabaseAddress(server.newDatabase(), null, null))) {
      // The server then keeps what nobody waits for in its memory.
      server.client(
          "psql",
          own.address(),
          "-c",
          "alter system set wal_writer_delay = '10s'",
          "-c",
          "select pg_reload_conf()");
      own.execute("create table booked (n serial, id varchar, customer varchar, amount numeric)");
      orders("id:", "packaging: {messages: 10}");
      own.process("orders", home.read("config/processes/orders.yaml"));
      own.deliver("orders.jsonl", IDS.stream().map(OnAPackage::order).toArray(String[]::new));
      Tripwires wires = new Tripwires(own, store);
      wires.arm("delivery", "booked", "id = 'C142'");
      own.start();
      wires.awaitTrip();

      server.restart();
      server.client("psql", own.address(), "-c", "delete from armed_wire");
      own.stop();
      own.close();
      own.runOnce();
      server.restart();
      own.close();

      assertThat(own.rows("select id from booked order by n")).isEqualTo(IDS);
      assertThat(own.value("select sum(inserted) from sluice_runs")).isEqualTo("60");
    }
  }
}
