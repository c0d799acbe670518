package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.InBerlin;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(InBerlin.class)
class ZonedSyncTest extends WithCatalog {
  @Test
  void instantsStayTheSameInBothDirections() {
    home.execute("create table item (due timestamp with time zone)");
    define(
        """
        columns:
          no: {item: ArticleNo, type: text}
          due: {item: Due, type: timestamp, owner: both}
          plain: {item: Plain, type: timestamp}
        """);
    String unid = product("A", "Due", "2024-01-31T10:00:00Z");
    syncAndRest();
    assertThat(rows("due = timestamp with time zone '2024-01-31 10:00:00+00'"))
        .containsExactly("true");

    // Berlin's clocks skip this time.
    edit(unid, "Due", "2024-03-31T02:30:00Z", "Plain", "2024-03-31T02:30:00Z");
    syncAndRest();
    assertThat(rows("due = timestamp with time zone '2024-03-31 02:30:00+00', plain"))
        .containsExactly("true,2024-03-31T02:30:00");

    home.execute("update item set due = timestamp with time zone '2024-07-01 12:00:00+02'");
    sync();
    assertThat(OffsetDateTime.parse(itemsOf(unid, "Due"))).isEqualTo("2024-07-01T10:00:00Z");
  }
}
