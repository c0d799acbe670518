package io.sluice.operate;

import io.sluice.process.Home;
import io.sluice.quarantine.Actions;
import io.sluice.quarantine.HeldRecord;
import io.sluice.quarantine.HeldStatus;
import io.sluice.quarantine.Quarantine;
import io.sluice.quarantine.RefusedException;
import io.sluice.store.Database;
import io.sluice.store.Session;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Looks into the quarantine. */
public final class HeldRecords {
  private final Database database;
  private final ProcessNames names;

  /**
   * All that is known of one record.
   *
   * @param values by column, as they stand after any fixes
   */
  public record Detail(
      RecordSummary summary, Map<String, String> values, List<Actions.Action> history) {}

  public HeldRecords(Home home, Database database) {
    this.database = database;
    names = new ProcessNames(home, database);
  }

  /**
   * Oldest first.
   *
   * @param status null for any
   */
  public Listing<RecordSummary> list(Filter filter, @Nullable HeldStatus status) {
    names.require(filter.process());
    return (limit, visitor) -> {
      try (Session session = database.session()) {
        RecordPages pages =
            new RecordPages(session, filter, status, Query.of(""), RecordPages.lastId(session));
        visit(session, pages, limit, visitor);
      }
    };
  }

  public Detail show(long id) {
    try (Session session = database.session()) {
      // The version is read first: one newer than the values shown would vouch for what nobody saw.
      RecordSummary summary =
          RecordSummary.of(session, List.of(id)).stream()
              .findFirst()
              .orElseThrow(() -> unknown(id));
      String content = require(session, id).holding().currentContent();
      return new Detail(summary, ContentValues.of(content), Actions.historyOf(session, id));
    }
  }

  static HeldRecord require(Session session, long id) {
    return Quarantine.find(session, id).orElseThrow(() -> unknown(id));
  }

  static void visit(
      Session session, RecordPages pages, long limit, Consumer<? super RecordSummary> visitor) {
    long left = limit;
    while (left > 0) {
      List<Long> page = pages.next().stream().limit(left).toList();
      if (page.isEmpty()) {
        return;
      }
      RecordSummary.of(session, page).forEach(visitor);
      left -= page.size();
    }
  }

  private static RefusedException unknown(long id) {
    return new RefusedException("There is no record " + id + " in the quarantine.");
  }
}
