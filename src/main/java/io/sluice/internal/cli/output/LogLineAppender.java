package io.sluice.internal.cli.output;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import io.sluice.internal.operate.listing.Printable;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.process.settings.MachineZone;

/** Writes each log event without secrets, as one line that a file's name cannot break or forge. */
final class LogLineAppender extends AppenderBase<ILoggingEvent> {
  private final Output output;

  LogLineAppender(Output output) {
    this.output = output;
  }

  @Override
  protected void append(ILoggingEvent event) {
    String time = DisplayText.time(event.getInstant(), MachineZone.get());
    String message = Printable.of(String.valueOf(event.getFormattedMessage()));
    String trace =
        event.getThrowableProxy() == null
            ? ""
            : "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy());
    output.message(time + " " + event.getLevel() + " " + Secrets.mask(message + trace));
  }
}
