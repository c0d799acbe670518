package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Prerequisite;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest {
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");
  private static final int ROWS = 40_000;

  @Test
  void aLoadOnH2FinishesByItselfOnceThereIsRoom(@TempDir Path root)
      throws IOException, InterruptedException {
    if (!Files.isExecutable(PRLIMIT)) {
      throw Prerequisite.missing("prlimit is not installed");
    }
    try (TestHome home = new TestHome(root, Store.H2.newDatabase(root))) {
      home.set("sluice.console.port", "0").load("journal", "columns: {id: integer, note: text}");
      try (SluiceProcess sluice = new SluiceProcess(home, "run")) {
        sluice.awaitLog("Sluice is ready");
        limitFiles(sluice, "2500000");
        home.deliver("journal.csv", journal());
        sluice.awaitLog("failed: H2 cannot use its file: ");

        limitFiles(sluice, "unlimited");
        Waiting.until(() -> !home.files("archive").isEmpty());

        assertThat(sluice.err()).doesNotContain("\tat ");
      }
      assertThat(home.value("select count(*), count(distinct id) from journal"))
          .isEqualTo(ROWS + "," + ROWS);
      assertThat(home.quarantine()).isEmpty();
    }
  }

  @Test
  void aLoadOnPostgresHoldsNothingAndReadsNoFurther(@TempDir Path root) {
    try (TestHome home = new TestHome(root, Store.POSTGRES.newDatabase(root))) {
      home.execute(
          """
          create sequence checked;
          create table journal (id bigint, note text);
          create function no_room() returns trigger language plpgsql
          as $$ begin raise disk_full using message = 'no space left'; end $$;
          create trigger full_disk before insert on journal execute function no_room()
          """);
      home.set("sluice.chunk.rows", "100")
          .load(
              "journal",
              """
              columns: {id: integer, note: text}
              rules: {COUNTED: {check: "nextval('checked') + id > 0"}}
              """)
          .deliver("journal.csv", journal());

      assertThat(home.runOnce()).containsExactly("journal file: failed, no space left");

      assertThat(home.quarantine()).isEmpty();
      assertThat(Long.parseLong(home.value("select last_value from checked")))
          .isBetween(100L, 400L);
    }
  }

  private static String journal() {
    return IntStream.rangeClosed(1, ROWS)
        .mapToObj(id -> id + "," + "x".repeat(100))
        .collect(Collectors.joining("\n", "id,note\n", ""));
  }

  /** A limit on the size of its files makes a process's writes fail as a full disk does. */
  private static void limitFiles(SluiceProcess sluice, String bytes)
      throws IOException, InterruptedException {
    Process limit =
        new ProcessBuilder(PRLIMIT.toString(), "--pid=" + sluice.pid(), "--fsize=" + bytes + ":")
            .start();
    assertThat(limit.waitFor()).isZero();
  }
}
