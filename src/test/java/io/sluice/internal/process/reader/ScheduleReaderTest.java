package io.sluice.internal.process.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleReaderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 0 6 1 JAN/3 ?",
        "0 0 6 ? * MON-FRI/2",
        "0 0 6 ? * MON;WED",
        "0 0 6 ? * MONDAY-FRIDAY",
        "0 0 6 ? * MON#1,FRI",
        "0 0 6;18 * * ?",
        "0 0 6-8-10 * * ?",
        "0 0/0 6 * * ?",
        "0 0 6 1-5W * ?"
      })
  void whatQuartzWouldReadInPartIsRefused(String cron) {
    assertThatThrownBy(() -> ScheduleReader.cron(cron)).hasMessageContaining("only a part of");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0 0 6 30 2 ?", "0 0 6 31 APR,JUN ?", "0 0 6 29 2 ? 2027"})
  void aDayThatNeverComesIsRefused(String cron) {
    assertThatThrownBy(() -> ScheduleReader.cron(cron))
        .hasMessageEndingWith("is not a schedule that ever fires");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*/15 /5 6-18/2,23 * 1/3 ?",
        "0 0 6 ? jan-mar,DEC MON-WED,6",
        "0 0 6 L-2,15W,LW * ?",
        "0 0 6 ? * FRI#3",
        "0 0 6 ? * 6L",
        "0 0 6 29 2 ? 2020-2024"
      })
  void quartzsOwnFormsPass(String cron) {
    assertThat(ScheduleReader.cron(cron)).isEqualTo(cron);
  }
}
