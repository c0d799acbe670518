package io.sluice.internal.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.mariadb.jdbc.message.server.ErrorPacket;
import org.slf4j.ILoggerFactory;

class LoggingTest {
  @Test
  void theErrorsThatMariaDbsDriverRepeatsAreLeftOut() {
    Logging logging = new Logging();
    logging.initialize();
    ILoggerFactory loggers = logging.getLoggerFactory();

    assertThat(loggers.getLogger(ErrorPacket.class.getName()).isWarnEnabled()).isFalse();
    assertThat(loggers.getLogger("org.mariadb.jdbc.Driver").isWarnEnabled()).isTrue();
  }
}
