package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Sluice;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sluice in a host's context, with the test in the place of Quartz and of the clock. */
@Timeout(120)
class ClockChangeTest extends CamelTestSupport {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final Duration STEP = Duration.ofMinutes(30);

  private volatile Instant now = Instant.EPOCH;

  ClockChangeTest() {
    testConfiguration().withUseAdviceWith(true).withUseRouteBuilder(false);
  }

  @ParameterizedTest
  @CsvSource({
    "2025-03-29T00:00:00Z, 2025-03-29T02:30+01:00 2025-03-30T03:30+02:00 2025-03-31T02:30+02:00",
    "2025-10-25T00:00:00Z, 2025-10-25T02:30+02:00 2025-10-26T02:30+02:00 2025-10-27T02:30+01:00"
  })
  void halfPastTwoInBerlinRunsOnceADay(Instant start, String expected, @TempDir Path root)
      throws Exception {
    try (TestHome home = new TestHome(root, Store.H2.newDatabase(root))) {
      home.process("nightly", SchedulesTest.scheduled("0 30 2 * * ?", BERLIN.getId()));
      now = start;
      InstantSource time = () -> now;
      Sluice sluice =
          Sluice.builder()
              .settings(home.settings())
              .dataSource(home.database().dataSource())
              .clock(time.withZone(ZoneOffset.UTC))
              .build();
      sluice.install(context);
      AdviceWith.adviceWith(
          context, "sluice-missed-firings", r -> r.replaceFromWith("direct:tick"));
      AdviceWith.adviceWith(context, "sluice-ok-file", r -> r.weaveAddLast().to("mock:ok-files"));
      context.start();
      MockEndpoint okFiles = getMockEndpoint("mock:ok-files");

      while (now.isBefore(start.plus(Duration.ofDays(2).plusHours(12)))) {
        int written = okFiles.getReceivedCounter();
        now = now.plus(STEP);
        template.sendBody("direct:tick", "");
        if (okFiles.getReceivedCounter() > written) {
          sluice.awaitExhausted();
        }
      }
      context.stop();

      assertThat(
              home.rows("select started_at from sluice_runs where cause = 'schedule' order by id"))
          .map(ClockChangeTest::inBerlin)
          .isEqualTo(List.of(expected.split(" ")));
    }
  }

  private static String inBerlin(String time) {
    return ZonedDateTime.parse(time.replace(' ', 'T'))
        .withZoneSameInstant(BERLIN)
        .toOffsetDateTime()
        .toString();
  }
}
