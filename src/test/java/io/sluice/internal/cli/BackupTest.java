package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  @Test
  void aWrongHomeDoesNotReplaceTheBackup(@TempDir Path home, @TempDir Path wrong)
      throws IOException {
    Path backup = home.resolve("sluice.zip");
    String statement = "backup to '" + backup + "'";
    CliHome cli = new CliHome(home);
    cli.out("sql", "create table booked (id integer)");
    cli.out("sql", statement);
    byte[] saved = Files.readAllBytes(backup);

    assertThat(new CliHome(wrong).sluice("sql", statement).status()).isEqualTo(2);

    assertThat(backup).hasBinaryContent(saved);
    assertThat(wrong.resolve("data/db")).doesNotExist();
  }
}
