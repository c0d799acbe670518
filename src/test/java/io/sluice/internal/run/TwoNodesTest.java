package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.TestHome;
import io.sluice.testing.Tripwires;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Several engines on one home. On H2 the first has the file, and serves it to the others. */
class TwoNodesTest extends OnBothDatabases {
  @BeforeEach
  void define() {
    home.load("journal", OnH2.JOURNAL);
  }

  @Test
  void eachFileLoadsOnceAndInItsOrder() {
    List<String> names = IntStream.range(10, 40).mapToObj(n -> "journal" + n).toList();
    try (TestHome other = new TestHome(home.root(), home.address())) {
      home.start();
      other.start();
      names.forEach(name -> home.deliver(name, "id", "1"));
      home.settle();
      other.settle();
    }

    assertThat(home.rows("select source from sluice_runs order by id")).isEqualTo(names);
    assertThat(home.value("select count(*) from journal")).isEqualTo("30");
    assertThat(home.files("archive")).isEqualTo(names);
  }

  @Test
  void theSurvivorFinishesTheRunOfANodeThatIsKilled() throws IOException {
    home.runOnce();
    Tripwires wires = new Tripwires(home, store);
    wires.arm("publishing", "journal", "id = 2");
    home.deliver("journal.csv", "id", "1", "2").close();

    try (SluiceProcess first = new SluiceProcess(home, "run")) {
      first.awaitLog("Sluice is ready");
      wires.awaitTrip();
      home.start();
      assertThat(home.rows("select status from sluice_runs")).containsExactly("running");
    }
    wires.disarm("publishing");

    assertThat(home.awaitRuns(1)).containsExactly("journal file: 2 selected, 2 inserted");
    assertThat(home.rows("select status from sluice_runs order by id"))
        .containsExactly("failed", "done");
    assertThat(home.rows("select id from journal order by id")).containsExactly("1", "2");
  }
}
