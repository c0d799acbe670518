package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.TestHome;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, killed with {@code kill -9} while they stand at a chosen write. */
@Timeout(600)
class CrashTest extends OnBothDatabases {
  private Tripwires wires;

  @Test
  void killsWhileStagingPublishingArchivingAndReleasingChangeNothing(@TempDir Path elsewhere)
      throws Exception {
    Books books = Books.in(home);
    books.deliverOpening();
    home.runOnce();
    wires = new Tripwires(home, store);

    books.deliverBulk();
    wires.arm("staging", "sluice_block", "n = 1");
    killAtEachWire();
    assertThat(home.value("select count(*) from payments")).isEqualTo("0");

    wires.arm("upserting", "payments", "id = 1000");
    wires.arm("appending", "journal", "id = 1300");
    wires.arm("snapshot", "stock", "id = 1600");
    wires.arm("holding", "sluice_record", "process = 'payments' and line = 1801");
    wires.arm("ending", "sluice_run", "process = 'journal' and status = 'done'");
    wires.arm("downstream", "report", "id = 1000");
    killAtEachWire();
    home.runOnce();

    books.deliverCorrections();
    killBeforeArchiving();
    home.runOnce();

    books.deliverPeter();
    wires.arm("releasing", "payments", "id = 1200");
    wires.arm("releasing_without_key", "journal", "id = 1800");
    killAtEachWire();
    home.runOnce();

    try (TestHome peaceful = new TestHome(elsewhere, store.newDatabase(elsewhere))) {
      assertThat(books.state()).isEqualTo(Books.in(peaceful).undisturbed());
    }
    assertThat(home.value("select count(*) from journal")).isEqualTo("2001");
    assertThat(home.rows("select distinct message from sluice_runs where status = 'failed'"))
        .containsExactly("it was interrupted, by a crash or a lost connection");
  }

  /** Starts Sluice again and again, until it has been killed at every armed wire. */
  private void killAtEachWire() throws IOException {
    while (!wires.armed().isEmpty()) {
      Set<String> tripped = killAtAWire();
      assertThat(home.rows("select id from sluice_runs where status = 'running'")).isNotEmpty();
      if (tripped.contains("snapshot")) {
        assertThat(home.value("select count(*) from stock")).as("the old one").isEqualTo("10");
      }
      if (tripped.contains("upserting")) {
        assertThat(home.value("select max(id) from payments")).as("committed").isEqualTo("749");
        assertThat(home.files("inbox")).contains("payments.csv");
      }
    }
  }

  private Set<String> killAtAWire() throws IOException {
    home.close();
    Set<String> tripped;
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      Waiting.until(() -> !sluice.isAlive() || !wires.tripped().isEmpty());
      tripped = wires.tripped();
      assertThat(tripped).as("%s after %s", wires.armed(), sluice.err()).isNotEmpty();
    }
    for (String wire : tripped) {
      wires.disarm(wire);
    }
    return tripped;
  }

  /** With the archive out of reach, it stands between the last commit and the move. */
  private void killBeforeArchiving() throws IOException {
    Path archive = home.root().resolve("data/archive");
    Path aside = Files.move(archive, home.root().resolve("aside"));
    Files.createFile(archive);
    home.close();
    try (SluiceProcess sluice = new SluiceProcess(home, "run")) {
      sluice.awaitLog("journal.csv is done with");
    }
    Files.delete(archive);
    Files.move(aside, archive);
    assertThat(home.rows("select id from journal where id = 3")).as("acknowledged").hasSize(1);
    assertThat(home.files("inbox")).contains("journal.csv");
  }
}
