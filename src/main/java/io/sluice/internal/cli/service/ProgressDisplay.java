package io.sluice.internal.cli.service;

import io.sluice.internal.cli.output.Output;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows a bar for one run at a time, once that run has lasted a while. */
final class ProgressDisplay implements RunListener {
  private static final Duration DELAY = Duration.ofSeconds(1);

  private final RunListener next;
  private final Output terminal;
  private final Clock clock;
  private final Map<String, Instant> firstSeen = new HashMap<>();
  private @Nullable TerminalProgressBar bar;

  private ProgressDisplay(RunListener next, Shell shell) {
    this.next = next;
    terminal = shell.err();
    clock = shell.clock();
  }

  /** Adds the bar to a listener, if there is a terminal to draw it on. */
  static RunListener around(RunListener listener, Shell shell) {
    boolean draws = shell.err().isTerminal() && !"dumb".equals(shell.environment().get("TERM"));
    return draws ? new ProgressDisplay(listener, shell) : listener;
  }

  @Override
  public synchronized void progressed(String process, long done, long total) {
    next.progressed(process, done, total);
    Instant now = clock.instant();
    Duration lasted = Duration.between(firstSeen.computeIfAbsent(process, any -> now), now);
    if (bar == null && lasted.compareTo(DELAY) >= 0) {
      bar = new TerminalProgressBar(process, terminal, done, total);
    } else if (bar != null && bar.isOf(process)) {
      bar.show(done, total);
    }
  }

  @Override
  public void finished(RunReport run) {
    next.finished(run);
    end(run.process());
  }

  @Override
  public void failed(String process, String reason) {
    next.failed(process, reason);
    end(process);
  }

  private synchronized void end(String process) {
    firstSeen.remove(process);
    if (bar != null && bar.isOf(process)) {
      bar.close();
      bar = null;
    }
  }
}
