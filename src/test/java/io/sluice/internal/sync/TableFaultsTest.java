package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A table that would refuse every row fails the run, and nothing is held. */
class TableFaultsTest extends WithCatalog {
  @Test
  void aRequiredColumnThatIsNotDeclaredFailsTheRun() {
    home.execute("create table item (no varchar, tenant integer not null)");
    product("A");
    define(ONE_WAY);

    assertThat(sync()).singleElement().asString().contains("failed", "tenant");
    assertThat(home.quarantine()).isEmpty();

    home.execute("alter table item alter tenant set default 1");
    sync();
    assertThat(rows("no, tenant")).containsExactly("A,1");
  }
}
