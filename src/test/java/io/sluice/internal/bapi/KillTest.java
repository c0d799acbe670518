package io.sluice.internal.bapi;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.SapFault;
import io.sluice.standin.SapStandIn;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Real processes, killed with {@code kill -9} at the worst moments. */
class KillTest extends OnBothDatabases {
  @Test
  void aCallInFlightIsHeldAndNotSentAgain() throws Exception {
    try (SapStandIn sap = new SapStandIn(0, Set.of())) {
      sap.fail(SapFault.HANG, 1);
      Bookings.deliverBoth(Bookings.install(home, Bookings.posting(Bookings.soap(sap.url()))));
      try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
        Waiting.until(() -> !sluice.isAlive() || sap.postings().size() == 1);
      }
      assertThat(Bookings.calls(home)).containsExactly("1001,1001,sending");

      assertThat(Bookings.post(home)).containsExactly("post upstream: 1 selected, 1 inserted");

      assertThat(sap.postings())
          .extracting(it -> it.fields().get("HEADER.ID"))
          .containsExactly("1001", "1002");
      assertThat(Bookings.calls(home)).containsExactly("1001,1001,unknown", "1002,1002,posted");
      assertThat(home.openErrors()).containsExactly("1001,OUTCOME_UNKNOWN");
    }
  }

  @Test
  void aFlatFileHasEachEventOnceAndAppearsOnlyWhole() throws Exception {
    home.set("sluice.chunk.rows", "2")
        .process(
            "post",
            "kind: bapi\nfunction: Z\nevents: {from: things, key: id}\nfields: {ID: id}\ndeliver: {flat: {}}")
        .trigger("post")
        .execute(
            "create table things (id bigint primary key)",
            "insert into things values (1), (2), (3), (4), (5)");
    Tripwires wires = new Tripwires(home, store);
    wires.arm("writing", "sluice_call", "event_key = '4'");
    wires.arm("ending", "sluice_run", "status = 'done'");

    killAt(wires, "writing");
    assertThat(home.files("outbox")).containsExactly(".post-1.part");
    killAt(wires, "ending");
    home.runOnce();

    assertThat(home.files("outbox")).hasSize(2);
    assertThat(Bookings.flatRows(home)).containsExactly("1,1", "2,2", "3,3", "4,4", "5,5");
    assertThat(home.rows("select inserted from sluice_runs where status = 'done'"))
        .containsExactly("5");
  }

  private void killAt(Tripwires wires, String wire) throws IOException {
    home.close();
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      Waiting.until(() -> !sluice.isAlive() || wires.tripped().contains(wire));
      assertThat(wires.tripped()).as(sluice.err()).contains(wire);
    }
    wires.disarm(wire);
  }
}
