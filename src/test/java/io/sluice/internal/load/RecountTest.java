package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A half-loaded delivery of format 5, whose position counts lines that are no records today. */
class RecountTest extends OnALoad {
  @Test
  void deliveryGoesOnWithTheRowAtWhichItStopped() {
    home.set("sluice.chunk.rows", "100");
    declare("columns: {id: integer}");
    List<String> lines = new ArrayList<>(List.of("id,padding"));
    for (int id = 1; id <= 200; id++) {
      lines.add(id + "," + "x".repeat(6000));
      if (id % 50 == 0) {
        lines.add("-------");
      }
    }
    home.duringRunOf("t", () -> home.execute("alter table t rename to away"));
    deliver(lines.toArray(String[]::new));
    restart();
    home.execute(
        "alter table away rename to t",
        "update sluice_delivery set records = 204",
        "update sluice_progress set records = 102");

    work();
    assertThat(home.value("select count(*), count(distinct id) from t")).isEqualTo("200,200");
  }
}
