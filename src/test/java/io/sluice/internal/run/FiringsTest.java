package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.process.Schedule;
import io.sluice.internal.run.scheduler.Firings;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiringsTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 30 2 * * ?   | 2025-03-29T02:30+01:00 | 03-30T03:30+02:00 03-31T02:30+02:00
          0 30 2 * * ?   | 2025-10-25T02:30+02:00 | 10-26T02:30+02:00 10-27T02:30+01:00
          0 30 2 * * ?   | 2025-10-26T02:10+01:00 | 10-27T02:30+01:00
          0 30 * * * ?   | 2025-03-30T01:00+01:00 | 03-30T01:30+01:00 03-30T03:30+02:00
          0 0/30 * * * ? | 2025-10-26T02:00+02:00 | 10-26T02:30+02:00 10-26T02:00+01:00 10-26T02:30+01:00
          0 0 * ? * MON  | 2025-03-24T23:00+01:00 | 03-31T00:00+02:00
          0 0 * ? * MON  | 2025-10-20T23:00+02:00 | 10-27T00:00+01:00
          """)
  void whenTheClocksChangeNoFiringIsLostOrDoubled(String cron, OffsetDateTime after, String next) {
    List<String> expected = List.of(next.split(" "));
    List<String> firings = new ArrayList<>();
    Instant time = after.toInstant();
    while (firings.size() < expected.size()) {
      time = Firings.next(new Schedule(cron, BERLIN), time).orElseThrow();
      firings.add(OffsetDateTime.ofInstant(time, BERLIN).toString().substring("2025-".length()));
    }

    assertThat(firings).isEqualTo(expected);
  }
}
