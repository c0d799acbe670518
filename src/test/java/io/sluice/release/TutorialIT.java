package io.sluice.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial as it is written, with the Sluice of the archive. */
@DisabledOnOs(OS.WINDOWS)
class TutorialIT {
  private static final Pattern STEP =
      Pattern.compile("(?s)Save this as `([^`]+)`:\\s+```\\w+\n(.*?)```|```console\n(.*?)```");

  @Test
  void everyCommandPrintsWhatThePageShows(@TempDir Path scratch)
      throws IOException, InterruptedException {
    Terminal terminal = new Terminal(scratch);
    String page = Files.readString(terminal.install().resolve("docs/tutorial.md"));

    for (MatchResult step : STEP.matcher(page).results().toList()) {
      if (step.group(1) != null) {
        Files.writeString(terminal.folder().resolve(step.group(1)), step.group(2));
      } else {
        assertThat(typed(terminal, step.group(3))).isEqualTo(step.group(3));
      }
    }

    assertThat(terminal.folder().resolve("data/archive").toFile().list())
        .containsExactlyInAnyOrder("customers.csv", "orders.csv", "customers-april.csv");
  }

  private static String typed(Terminal terminal, String block)
      throws IOException, InterruptedException {
    StringBuilder screen = new StringBuilder();
    for (String line : block.lines().filter(text -> text.startsWith("$ ")).toList()) {
      screen.append(line).append('\n').append(terminal.run(line.substring(2)));
    }
    return screen.toString().replaceAll("Finished in [\\d.]+ s", "Finished in … s");
  }
}
