package io.sluice.testing;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test on H2 and on PostgreSQL, in a home and a database of its own. */
@ParameterizedClass
@EnumSource(Store.class)
@ExtendWith(DropsDatabases.class)
@Timeout(120)
public abstract class OnBothDatabases {
  @Parameter protected Store store;
  protected TestHome home;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    home = new TestHome(folder, store.newDatabase(folder));
  }

  @AfterEach
  void closeHome() {
    if (home != null) {
      home.close();
    }
  }
}
