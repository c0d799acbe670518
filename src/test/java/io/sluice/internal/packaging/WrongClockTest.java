package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.packaging.queue.MessagePurge;
import io.sluice.internal.store.Session;
import io.sluice.testing.TestClock;
import io.sluice.testing.Waiting;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** What was received while the clock stood far ahead stalls nothing. */
class WrongClockTest extends OnAPackage {
  private final TestClock clock = new TestClock("2099-01-01T00:00:00Z");

  private void restartAt(String time) {
    home.stop();
    clock.set(time);
    home.start(builder -> builder.clock(clock));
  }

  @Test
  void aPackageClosesAndRetentionGoesOn() {
    orders("packaging: {wait: 1h, messages: 2}");
    restartAt("2099-01-01T00:00:00Z");
    send(order("A1"));
    restartAt("2024-01-01T00:00:00Z");
    Waiting.untilAsserted(() -> assertThat(booked()).containsExactly("A1"));
    send("[" + order("B1") + "," + order("B2") + "]");
    Waiting.untilAsserted(() -> assertThat(booked()).hasSize(3));

    home.execute("update sluice_message set ended_at = null where sender_id = 'A1'");
    try (Session session = home.database().session()) {
      assertThat(MessagePurge.deleteSome(session, Instant.parse("2024-06-01T00:00:00Z"), 10))
          .isEqualTo(2);
    }
  }

  @Test
  void anInstanceTimesOut() {
    orders("collect: {timeout: 1h}", "to: \"sql:insert into booked (id) values (:#reason)\"");
    restartAt("2099-01-01T00:00:00Z");
    send(order("A1"));
    String opened = "select extract(year from opened_at) from sluice_instance";
    Waiting.untilAsserted(() -> assertThat(home.rows(opened)).hasSize(1));
    restartAt("2024-01-05T00:00:00Z");
    Waiting.untilAsserted(() -> assertThat(home.rows(opened)).containsExactly("2024"));
    restartAt("2024-01-05T01:00:00Z");

    Waiting.untilAsserted(() -> assertThat(booked()).containsExactly("timeout"));
  }
}
