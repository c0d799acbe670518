package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Tripwires;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SyncInterruptionTest extends WithCatalog {
  private static final String WHOLE =
      "select count(distinct item.unid), count(*), count(amount) from item left join price using (unid)";

  private Tripwires wireAtDocument501() throws IOException {
    home.set("sluice.chunk.rows", "100");
    define(TWO_WAY, PRICES, "key: [no]");
    syncAndRest();
    restart();
    products(700);
    Tripwires wires = new Tripwires(home, store);
    wires.arm("halt", "price", "amount = 501");
    return wires;
  }

  private void assertNextRunEndsWhole() {
    assertThat(home.value(WHOLE)).isEqualTo("500,1000,1000");
    assertThat(settle()).containsExactly("700 selected, 700 inserted", NOTHING);
    assertThat(home.value(WHOLE)).isEqualTo("700,1400,1400");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void aLostConnectionLeavesNoHalfDocument() throws IOException {
    Tripwires wires = wireAtDocument501();
    home.trigger("catalog").start(builder -> builder.pace(Engine.Pace.ONCE));
    wires.awaitTrip();
    home.execute(
        store == Store.H2
            ? "select abort_session(session_id) from information_schema.sessions where executing_statement like 'insert into%price%'"
            : "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and query ilike 'copy%price%'");
    wires.disarm("halt");
    assertThat(home.awaitRuns(1)).singleElement().asString().contains("failed");
    home.close();
    assertNextRunEndsWhole();
  }

  @Test
  void aKilledProcessLeavesNoHalfDocument() throws IOException {
    Tripwires wires = wireAtDocument501();
    home.trigger("catalog");
    if (store == Store.H2) {
      home.close();
    }
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      wires.awaitTrip();
      sluice.kill();
    }
    wires.disarm("halt");
    assertNextRunEndsWhole();
  }
}
