package io.sluice.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Sluice;
import io.sluice.internal.operate.control.PauseControl;
import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Writes the databases of a new folder under {@code stored/}, once, when its format is released:
 * {@code ./mvnw -Dquick test -Dtest=StoreAHome -Dformat=format-N}. The suite does not run it.
 */
class StoreAHome {
  static final String[] PAYMENTS = {"id,receiver,amount", "1,Anna,10", "2,Peter,20", "3,Anna,oops"};
  static final String[] PRICES = {"id,receiver,amount", "1,Peter,11", "2,Peter,20", "3,Peter,30"};

  @ParameterizedTest
  @EnumSource(Store.class)
  void withWorkOfEveryKindInHand(Store store, @TempDir Path root) throws IOException {
    try (StoredHome stored = new StoredHome(System.getProperty("format"), store, root)) {
      TestHome home = stored.home;
      home.execute(
          "create table receivers (name varchar primary key)",
          "create table lines (id bigint, receiver varchar references receivers)",
          "create table bundles (customer varchar, messages bigint)");
      home.deliver("receivers.csv", "name", "Anna").deliver("payments.csv", PAYMENTS);
      home.deliver("orders1.jsonl", order(1, "a"), order(2, "a"), order(3, "b")).trigger("catalog");
      stored.runOnce();

      Files.writeString(
          Files.createDirectories(root.resolve("data/lines")).resolve("lines.json"),
          "[{\"id\":1,\"receiver\":\"Anna\"},{\"id\":2,\"receiver\":\"Peter\"}]");
      stored.runOnce();

      holdAndDiscardPrices(stored);

      new PauseControl(home.settings(), home.database()).pause("orders", "olga", Instant.now());
      home.start(Sluice.Builder::homeRoutes);
      home.context()
          .createProducerTemplate()
          .sendBody("sluice:message:orders/order", order(4, "c"));
      home.stop();

      leaveHalfALedger(stored);
      home.execute("update catalog set stock = 4");

      assertThat(home.quarantine()).hasSize(6);
      stored.backUp();
    }
  }

  /** Holds a change of a stored row and a new row, and discards another new row. */
  private static void holdAndDiscardPrices(StoredHome stored) {
    TestHome home = stored.home;
    home.deliver("prices1.csv", "id,receiver,amount", "1,Anna,10").deliver("prices2.csv", PRICES);
    stored.runOnce();
    long last = Long.parseLong(home.value("select max(id) from sluice_held"));
    new RecordActions(home.settings(), home.database(), "olga", Clock.systemUTC())
        .discard(new RecordSelection(List.of(last), RecordFilter.NONE, null));
    stored.runOnce();
  }

  /** The table goes away after the first chunk, of a file that is large enough to be stored. */
  private static void leaveHalfALedger(StoredHome stored) {
    TestHome home = stored.home;
    home.deliver(
        "ledger.csv",
        IntStream.rangeClosed(1, 200)
            .mapToObj(id -> id + "," + "x".repeat(6000))
            .collect(Collectors.joining("\n", "id,padding\n", "")));
    home.duringRunOf("ledger", () -> home.execute("alter table ledger rename to away"));
    stored.runOnce();
    home.execute("alter table away rename to ledger");
    assertThat(home.value("select count(*) from ledger")).isEqualTo("100");
  }

  static String order(int id, String customer) {
    return "{\"id\":%d,\"customer\":\"%s\"}".formatted(id, customer);
  }
}
