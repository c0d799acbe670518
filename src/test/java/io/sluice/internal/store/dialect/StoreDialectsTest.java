package io.sluice.internal.store.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.testing.Store;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The contract on H2 and on PostgreSQL, with the target tables beside Sluice's own. */
@ParameterizedClass
@EnumSource(Store.class)
class StoreDialectsTest extends DialectContract {
  private static final String FEED = ChangeTriggers.FEED_PREFIX + "0a";

  @Parameter Store vendor;

  @Override
  DatabaseAddress newStore(Path folder) {
    return vendor.newDatabase(folder);
  }

  @Override
  TargetSession connect() {
    return store.session();
  }

  private String tableWithTriggers() {
    session.execute("create table notes (title varchar, unid varchar)");
    String table = stored("notes").sql();
    dialect.changeTriggers().create(session, table, FEED);
    session.commit();
    return table;
  }

  private List<String> changes() {
    return session.list(
        "select unid, deleted from sluice_change where feed = ? order by id",
        row -> row.getString(1) + (row.getBoolean(2) ? " deleted" : ""),
        FEED);
  }

  @Test
  void triggersLogEachChangeUntilTheyAreDropped() {
    String table = tableWithTriggers();
    assertThat(dialect.changeTriggers().namesOn(session, table)).contains(FEED);

    session.update("insert into notes values ('first', 'A')");
    session.update("update notes set title = 'second'");
    session.update("delete from notes");
    dialect.changeTriggers().drop(session, table, FEED);
    session.update("insert into notes values ('unseen', 'B')");

    assertThat(changes()).containsExactly("A", "A", "A deleted");
    assertThat(dialect.changeTriggers().namesOn(session, table)).isEmpty();
  }

  @Test
  void onlyTheSessionThatAsksHasItsWritesIgnored() {
    tableWithTriggers();

    dialect.changeTriggers().ignoreWrites(session, FEED);
    session.update("insert into notes values ('own', 'A')");
    other.update("insert into notes values ('of a user', 'B')");
    other.commit();
    dialect.changeTriggers().logWrites(session);
    session.update("insert into notes values ('own again', 'C')");

    assertThat(changes()).containsExactly("B", "C");
  }
}
