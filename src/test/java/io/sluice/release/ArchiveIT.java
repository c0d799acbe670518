package io.sluice.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The archive that {@code package} makes, unpacked and used far from the checkout. */
@DisabledOnOs(OS.WINDOWS)
class ArchiveIT {
  private Terminal terminal;
  private Path installed;

  @BeforeEach
  void unpack(@TempDir Path scratch) throws IOException, InterruptedException {
    terminal = new Terminal(scratch);
    installed = terminal.install();
  }

  @Test
  void runsTheExamples() throws IOException, InterruptedException {
    terminal.run("sluice init --examples && sluice check");
    terminal.run("cp config/samples/{senders,receivers,payments}.csv data/inbox");

    assertThat(terminal.run("sluice run --once")).contains("5 selected, 3 inserted, 2 held");
    assertThat(terminal.run("sluice sql 'select id from payments order by id'").lines())
        .containsExactly("id", "1", "3", "5");
  }

  @Test
  void theDemoTellsItsStoryInAHomeOfItsOwnAndRemovesIt() throws IOException, InterruptedException {
    String demo =
        """
        export SLUICE_HOME=$PWD SLUICE_DATABASE_URL=jdbc:h2:$PWD/real/books
        JAVA_OPTS+=" -Djava.io.tmpdir=$PWD -Dsluice.database.url=$SLUICE_DATABASE_URL" sluice demo
        """;

    assertThat(terminal.run(demo))
        .isEqualTo(Files.readString(Path.of("src/test/resources/demo.txt")));
    assertThat(terminal.folder()).isEmptyDirectory();
  }

  @Test
  void hasTheManualAndNothingOfTheTests() throws IOException, InterruptedException {
    assertThat(terminal.run("ls '" + installed + "'").lines())
        .containsExactlyInAnyOrder(
            "CHANGELOG.md",
            "LICENSE",
            "README.md",
            "bin",
            "docs",
            "lib",
            "process.schema.json",
            "sluice.jar",
            "sluice.service");
    assertThat(installed.resolve("docs/installing.md")).isNotEmptyFile();
    assertThat(installed.resolve("lib"))
        .isDirectoryNotContaining("glob:**{junit,selenium,greenmail,kafka_2}*");
  }
}
