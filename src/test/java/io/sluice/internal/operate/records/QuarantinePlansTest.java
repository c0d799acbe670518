package io.sluice.internal.operate.records;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.store.Session;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL plans an oft-repeated statement for the average process, which here holds it all. */
class QuarantinePlansTest {
  @Test
  void aProcessThatHoldsNothingReadsNoneOfAnothersRecords(@TempDir Path root) {
    try (TestHome home = new TestHome(root, Store.POSTGRES.newDatabase(root))) {
      home.execute(
          """
          insert into sluice_record (id, process, status, live, payload, content, characters, version, held_at)
          select n, 'payments', 'held', true, '', '', 0, 1, now() from generate_series(1, 20000) n
          """,
          "analyze sluice_record");
      try (Session session = home.database().session()) {
        session.execute("set local plan_cache_mode = force_generic_plan");
        long before = recordsRead(session);

        assertThat(new QuarantineReader(session, "senders").holdsAny()).isFalse();
        assertThat(new HeldPages(session, "senders", 100).next()).isEmpty();
        assertThat(RecordIdCursor.countHeld(session, "senders", 100)).isZero();
        RecordFilter senders = new RecordFilter("senders", null, null);
        assertThat(
                new RecordIdCursor(session, senders, HeldStatus.HELD, ListQuery.of(""), 20_000)
                    .next())
            .isEmpty();

        assertThat(recordsRead(session) - before).isLessThan(100);
      }
    }
  }

  private static long recordsRead(Session session) {
    return session.number(
        "select seq_tup_read + idx_tup_fetch from pg_stat_xact_user_tables where relname = 'sluice_record'");
  }
}
