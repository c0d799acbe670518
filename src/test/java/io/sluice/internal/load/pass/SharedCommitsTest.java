package io.sluice.internal.load.pass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.testing.DropsDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Target;
import io.sluice.testing.TestHome;
import io.sluice.testing.Tripwires;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A delivery of twenty chunks of the usual size, of which the tenth to the last may share a commit.
 * Every hundredth row is faulty.
 */
@ParameterizedClass
@CsvSource({"H2,", "POSTGRES,", "H2,POSTGRES", "POSTGRES,MARIADB"})
@ExtendWith(DropsDatabases.class)
@Timeout(300)
class SharedCommitsTest {
  private static final int ROWS = 200_000;
  private static final String ALL = "parts file: 200000 selected, 198000 inserted, 2000 held";
  private static final String HELD = "from sluice_held where status = 'held'";

  @Parameter(0)
  Store store;

  @Parameter(1)
  @Nullable Target target;

  private TestHome home;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    home = new TestHome(folder, store.newReadyDatabase(folder));
    if (target != null) {
      home.useTarget(target);
    }
    home.load("parts", "key: [id]\ncolumns: {id: integer, n: integer}");
  }

  @AfterEach
  void closeHome() {
    if (home != null) {
      home.close();
    }
  }

  private void deliver(IntUnaryOperator id) {
    Stream<String> rows =
        IntStream.rangeClosed(1, ROWS)
            .mapToObj(n -> id.applyAsInt(n) + "," + (n % 100 == 50 ? "x" : n));
    home.deliver("parts.csv", Stream.concat(Stream.of("id,n"), rows).toArray(String[]::new));
  }

  private void assertWhole() {
    assertThat(home.rows("select count(*), count(distinct id), sum(n) from parts"))
        .containsExactly("198000,198000,19800100000");
    assertThat(home.rows("select count(*), count(distinct row_key) " + HELD))
        .containsExactly("2000,2000");
    assertThat(home.rows("select sum(selected), sum(inserted), sum(held) from sluice_runs"))
        .containsExactly("200000,198000,2000");
  }

  @Test
  void aKeyThatComesAgainMeetsTheUncommittedRowAndTheRecordThatWaits() {
    deliver(n -> n == 130_001 ? 120_050 : n == 130_002 ? 110_001 : n);
    assertThat(home.runOnce())
        .containsExactly("parts file: 200000 selected, 197999 inserted, 1 updated, 2000 held");
    assertThat(home.rows("select n from parts where id in (120050, 110001) order by id"))
        .containsExactly("130002", "130001");
    assertThat(home.rows("select row_key from sluice_held where status = 'superseded'"))
        .containsExactly("120050");
  }

  @Test
  void aRefusedRowIsHeldAloneAndInItsOrder() {
    home.runOnce();
    home.execute("alter table parts add constraint sane check (n <> 130777)");
    deliver(n -> n);
    assertThat(home.runOnce())
        .containsExactly("parts file: 200000 selected, 197999 inserted, 2001 held");
    assertThat(home.rows("select row_key " + HELD + " order by id").stream().map(Long::valueOf))
        .isSorted()
        .contains(130_777L);
  }

  @Test
  void theChunksBehindARefusedOneAreWrittenOnceAndInTheirOrder() {
    home.runOnce();
    home.execute(
        "alter table parts add constraint sane check (n not in (90001, 100001, 120000, 160000))");
    deliver(n -> n);

    assertThat(home.runOnce())
        .containsExactly("parts file: 200000 selected, 197996 inserted, 2004 held");
    assertThat(home.rows("select count(*), count(distinct id) from parts"))
        .containsExactly("197996,197996");
    assertThat(home.rows("select row_key " + HELD + " order by id").stream().map(Long::valueOf))
        .isSorted()
        .contains(90_001L, 100_001L, 120_000L, 160_000L);
  }

  @Test
  void aConnectionThatBreaksWhileRowsAreInsertedLosesAndHoldsNone() {
    assumeTrue(target == Target.POSTGRES);
    home.runOnce();
    home.execute(
        "create sequence breaks",
        """
        alter table parts add constraint once check (case when n <> 130001 then true
          when nextval('breaks') > 1 then true else pg_terminate_backend(pg_backend_pid()) end)
        """);
    deliver(n -> n);

    assertThat(home.runOnce()).first().asString().contains("failed");
    home.runOnce();

    assertWhole();
  }

  @Test
  void aRowThatSomeoneWritesMeanwhileGivesWayWhereTheKeyHasStayed() {
    home.execute("create table parts (id bigint primary key, n bigint)");
    deliver(n -> n);
    home.duringRunOf("parts", () -> home.execute("insert into parts values (130001, -1)"));
    assertThat(home.runOnce())
        .containsExactly("parts file: 200000 selected, 197999 inserted, 1 updated, 2000 held");
    assertThat(home.value("select n from parts where id = 130001")).isEqualTo("130001");
  }

  @Test
  void whatWasStoredLoadsThoughTheFileIsOverwritten() {
    assumeTrue(target == null);
    deliver(n -> n);
    home.duringRunOf(
        "parts",
        () -> {
          try (var file = new RandomAccessFile(home.inbox().resolve("parts.csv").toFile(), "rw")) {
            file.seek(file.length() - 4);
            file.write('x');
          }
        });
    assertThat(home.runOnce()).first().isEqualTo(ALL);
  }

  @Test
  void noThreadThatHasMadeRecordsOutlivesTheLoad() {
    assumeTrue(store == Store.H2 && target == null);
    deliver(n -> n);
    assertThat(home.runOnce()).containsExactly(ALL);
    await()
        .atMost(Duration.ofSeconds(10))
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .extracting(Thread::getName)
                    .doesNotContain("sluice-records"));
  }

  @Test
  void aKillUndoesTheChunksOfOneCommitAsAWhole() throws IOException {
    assumeTrue(target == Target.POSTGRES || (target == null && store == Store.POSTGRES));
    home.runOnce();
    Tripwires wires = new Tripwires(home, Store.POSTGRES);
    wires.arm("writing", "parts", "n = 150001");
    deliver(n -> n);
    home.close();
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      wires.awaitTrip();
      sluice.kill();
    }
    wires.disarm("writing");
    long done = Long.parseLong(home.value("select records from sluice_progress"));
    assertThat(done).isBetween(80_000L, 150_000L);
    assertThat(home.value("select count(*) from parts")).isEqualTo("" + (done - done / 100));
    assertThat(home.value("select count(*) " + HELD)).isEqualTo("" + done / 100);

    home.start();
    home.awaitRuns(1);
    assertWhole();
  }
}
