package io.sluice.internal.cli;

import io.sluice.testing.DropsDatabases;
import io.sluice.testing.Store;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test of commands on H2 and on PostgreSQL. */
@ParameterizedClass
@EnumSource(Store.class)
@ExtendWith(DropsDatabases.class)
@Timeout(120)
abstract class CommandsOnBothDatabases {
  @Parameter Store store;
  CliHome cli;

  @BeforeEach
  void makeHome(@TempDir Path home) {
    cli = new CliHome(home, store);
  }
}
