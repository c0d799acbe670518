package io.sluice.internal.cli.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.internal.cli.output.Output;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.run.state.RunListener;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
  private static final RunListener NOBODY = new RunListener() {};

  private final StringWriter screen = new StringWriter();

  private Shell shell(boolean terminal) {
    Output err = new Output(screen, terminal);
    return new Shell(err, err, Map.of(), new Properties(), Path.of(""), Clock.systemUTC());
  }

  @Test
  void drawsNothingWhereThereIsNoTerminal() {
    assertThat(ProgressDisplay.around(NOBODY, shell(false))).isSameAs(NOBODY);
  }

  @Test
  void drawsOnceARunHasLastedAndErasesTheBarAtItsEnd() {
    RunListener progress = ProgressDisplay.around(NOBODY, shell(true));

    progress.progressed("payments", 1, 10);
    assertThat(screen.toString()).isEmpty();

    await()
        .untilAsserted(
            () -> {
              progress.progressed("payments", 5, 10);
              assertThat(screen.toString()).contains("payments", "50%");
            });
    progress.failed("payments", "the database is away");
    assertThat(screen.toString()).endsWith("\r\033[K");
  }
}
