package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KillTest extends OnAPackage {
  @Test
  void everyMessageArrivesOnceAndInOrderAfterKillsDuringIntakeAndDelivery() throws Exception {
    home.set("sluice.chunk.rows", "1000");
    // Without ids nothing could be skipped as a repeat, and above a megabyte a file commits by
    // chunk.
    orders("id:", "packaging: {messages: 500}");
    List<String> ids =
        IntStream.range(1000, 4000).mapToObj(i -> (char) ('A' + i % 7) + "" + i).toList();
    String padding = "{\"note\": \"" + "x".repeat(400) + "\", ";
    home.deliver(
        "orders.jsonl",
        ids.stream().map(id -> padding + order(id).substring(1)).toArray(String[]::new));
    Tripwires wires = new Tripwires(home, store);
    wires.arm("intake", "sluice_message", "place = 1500");
    wires.arm("delivery", "booked", "id like '%2250'");

    killAt(wires, "intake");
    assertThat(home.value("select count(*) from sluice_messages")).isEqualTo("1000");
    killAt(wires, "delivery");
    assertThat(booked()).hasSize(1000);
    home.runOnce();

    assertThat(booked()).isEqualTo(ids);
    assertThat(home.rows("select status, count(*) from sluice_messages group by status"))
        .containsExactly("delivered,3000");
    assertThat(home.value("select sum(inserted) from sluice_runs")).isEqualTo("3000");
  }

  private void killAt(Tripwires wires, String wire) throws Exception {
    if (store == Store.H2) {
      home.close();
    }
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      Waiting.until(() -> wires.tripped().contains(wire) || !sluice.isAlive());
      assertThat(sluice.isAlive()).as(sluice.err()).isTrue();
    }
    wires.disarm(wire);
  }
}
