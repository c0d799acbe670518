package io.sluice.internal.load.pass;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.DropsDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Target;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The short way of a first load needs memory for a few chunks, however long their rows are. */
@ExtendWith(DropsDatabases.class)
@Timeout(300)
class LongRowsTest {
  private TestHome home;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    home = new TestHome(folder, Store.POSTGRES.newReadyDatabase(folder));
  }

  @AfterEach
  void closeHome() {
    if (home != null) {
      home.close();
    }
  }

  @Test
  void aChunkMayBeginWithItsLongRows() throws Exception {
    home.useTarget(Target.MARIADB);
    String text = "漢".repeat(30_000);
    load(30_000, n -> n + "," + (n % 10_000 < 100 ? text : "a"));
    assertThat(home.rows("select count(*), sum(char_length(note)) from notes"))
        .containsExactly("30000,9029700");
  }

  @Test
  void longFaultyRowsDoNotWaitForASharedCommit() throws Exception {
    String text = "ł" + "a".repeat(100_000);
    load(200_400, n -> n < 200_000 ? n + ",a" : "x" + n + "," + text);
    assertThat(home.value("select count(*) from notes")).isEqualTo("200000");
    assertThat(home.value("select count(*) from sluice_held")).isEqualTo("400");
  }

  private void load(int rows, IntFunction<String> row) throws IOException, InterruptedException {
    home.load("notes", "mode: append\ncolumns: {id: integer, note: text}");
    Path file = Files.createDirectories(home.inbox()).resolve("notes.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,note\n");
      for (int n = 0; n < rows; n++) {
        out.write(row.apply(n) + "\n");
      }
    }
    try (SluiceProcess sluice =
        new SluiceProcess(home.root(), Map.of(), List.of("-Xmx256m"), "run", "--once")) {
      assertThat(sluice.awaitExit()).as(sluice.err()).isZero();
    }
  }
}
