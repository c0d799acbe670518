package io.sluice.internal.cli.service;

import io.sluice.internal.cli.output.Output;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * A progress bar below the log lines. It is a class of its own so that its library is loaded only
 * when a bar is shown.
 */
final class TerminalProgressBar implements AutoCloseable {
  private static final int WIDTH = 78;
  private static final int REDRAW_MILLIS = 200;

  private final String process;
  private final Output terminal;
  private final ProgressBar bar;

  TerminalProgressBar(String process, Output terminal, long done, long total) {
    this.process = process;
    this.terminal = terminal;
    bar =
        new ProgressBarBuilder()
            .setTaskName(process)
            .setInitialMax(maximum(total))
            .startsFrom(done, Duration.ZERO)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(REDRAW_MILLIS)
            .setConsumer(new DelegatingProgressBarConsumer(terminal::transientLine, WIDTH))
            .build();
  }

  boolean isOf(String name) {
    return process.equals(name);
  }

  void show(long done, long total) {
    bar.maxHint(maximum(total)).stepTo(done);
  }

  /** The library takes -1 for a total that is not known. */
  private static long maximum(long total) {
    return total > 0 ? total : -1;
  }

  @Override
  public void close() {
    bar.close();
    terminal.transientLine("");
  }
}
