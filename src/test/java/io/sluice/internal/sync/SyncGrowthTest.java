package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.DatabaseWork;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a run reads follows what has changed. */
class SyncGrowthTest extends WithCatalog {
  private final DatabaseWork work = new DatabaseWork();

  private void startCounting() {
    restart();
    home.start(
        builder ->
            builder.pace(Engine.Pace.ONCE).dataSource(work.counting(home.database().dataSource())));
    home.settle();
  }

  private DatabaseWork.Count costOfARun(String expected) {
    domino.clock().advance(Duration.ofHours(1));
    return work.of(
        () -> {
          trigger(false, false);
          assertThat(home.settle()).hasSize(2).allMatch(run -> run.endsWith(expected));
        });
  }

  @Test
  void anIncrementalRunReadsFewRowsBesideMany() {
    define(PUBLISHED, TWO_WAY, PRICES, "key: [no]", "create: true", "delete: true");
    List<String> unids = products(1500);
    syncAndRest();
    startCounting();
    assertThat(costOfARun(NOTHING).rows()).isLessThan(500);

    edit(unids.get(0), "Title", "new");
    home.execute("update item set stock = 1 where no = 'A2'");
    assertThat(costOfARun("1 selected, 1 updated").rows()).isLessThan(500);
  }

  @Test
  void theResolverReadsOnlyTheHeldDocumentsThatCouldPass() {
    home.load("ref", "key: [name]\ncolumns: {name: text}");
    define(ONE_WAY, "rules: {UNKNOWN: {lookup: ref, match: {no: name}}}");
    products(1500);
    syncAndRest();
    startCounting();

    assertThat(work.of(() -> home.deliver("ref1", "name", "B").settle()).rows()).isLessThan(500);

    home.deliver("ref2", "name", "A7").settle();
    assertThat(rows("no")).containsExactly("A7");
  }
}
