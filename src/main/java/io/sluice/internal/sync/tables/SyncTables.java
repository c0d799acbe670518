package io.sluice.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.table.Catalog;
import io.sluice.internal.sync.Vendor;
import io.sluice.internal.sync.definition.AddedColumns;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.state.ChangeLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** The tables of a sync as one run finds them. */
public final class SyncTables {
  static final String CONTENT = "content";

  private final Session session;
  private final Vendor vendor;
  private final String feed;
  private final boolean fed;
  private final int declared;
  private final SyncTable main;
  private final List<SyncTable> parts = new ArrayList<>();
  private final boolean altersWrites;

  public SyncTables(SyncDefinition definition, Session session, CamelContext context) {
    this.session = session;
    vendor = Vendor.of(session);
    feed = ChangeLog.feedOf(definition);
    declared = definition.fields().size();
    Catalog catalog = new Catalog(session);
    SqlStatements statements = new SqlStatements(context, session);
    for (ProcessTarget target : definition.targets()) {
      String name = target.table().name();
      parts.add(
          new SyncTable(
              target.table(),
              catalog.find(name).orElseThrow(() -> lost("the table " + name)),
              session,
              statements));
    }
    main = parts.remove(0);
    List<String> triggers = vendor.triggersOn(session, main.sql());
    fed = triggers.contains(feed);
    if (definition.isTwoWay() && !fed) {
      throw lost("the trigger on " + definition.table());
    }
    List<String> replaced =
        fed ? TableContinuity.replacedColumns(session, definition, main.sql()) : List.of();
    if (!replaced.isEmpty()) {
      throw RunException.failed(
          "%s.%s has been dropped and added again. Restart Sluice, which then fills it from Domino."
              .formatted(definition.table(), replaced.get(0)));
    }
    altersWrites =
        main.hasOddColumns() || triggers.stream().anyMatch(name -> !name.startsWith(feed));
  }

  static RunException lost(String what) {
    return RunException.failed(what + " is gone. Sluice makes it again when it starts.");
  }

  public SyncTable main() {
    return main;
  }

  /** The tables of children, then those of attachments. */
  public List<SyncTable> parts() {
    return parts;
  }

  public boolean areEmpty() {
    return main.isEmpty() && parts.stream().allMatch(SyncTable::isEmpty);
  }

  /** Whether the main table may store something other than what it is given. */
  public boolean altersWrites() {
    return altersWrites;
  }

  public Map<String, MainRow> rowsOf(Collection<String> unids) {
    Map<String, MainRow> rows = new HashMap<>();
    mainRows(main.rowsWith(declared, unids))
        .forEach(row -> rows.put(requireNonNull(row.unid()), row));
    return rows;
  }

  /** The rows without a document that have one of the origins, by that. */
  public Map<String, MainRow> newRowsOf(Collection<String> origins) {
    Map<String, MainRow> rows = new HashMap<>();
    mainRows(main.rowsWith(declared + 2, origins)).stream()
        .filter(row -> row.unid() == null)
        .forEach(row -> rows.put(requireNonNull(row.origin()), row));
    return rows;
  }

  public List<MainRow> mainRows(List<@Nullable Object[]> rows) {
    return rows.stream().map(row -> new MainRow(row, declared)).toList();
  }

  /** Gives a row the UNID of its document, and tells whether the row was still there. */
  public boolean pair(MainRow row, int[] key, String unid) {
    return main.name(row.values(), row.origin() == null ? key : new int[] {declared + 2}, unid);
  }

  public void setActive(Collection<MainRow> rows, boolean active) {
    main.apply(
        rows.stream()
            .flatMap(
                row ->
                    RowEdit.between(
                        row.values(), row.of(requireNonNull(row.unid()), active).values())
                        .stream())
            .toList());
  }

  public void deletePartsOf(Collection<String> unids) {
    parts.forEach(part -> part.deleteRowsOf(unids));
  }

  /** Whether new rows have had origins, as they do with {@code create}. */
  public boolean hasOrigins() {
    return main.has(AddedColumns.ORIGIN);
  }

  /** In another spelling, a row would not be found, and its document would get a second. */
  public void requireUpperCaseUnids() {
    session.forEach(
        "select unid from %s where unid <> upper(unid) and length(unid) = 32".formatted(main.sql()),
        row -> {
          if (Document.isUnid(row.getString(1).toUpperCase(Locale.ROOT))) {
            throw RunException.failed(
                "%s has the unid %s, and Domino spells UNIDs in upper case. Set unid = upper(unid)."
                    .formatted(main.sql(), row.getString(1)));
          }
        });
  }

  /** A copy of a waiting row has its origin. Unless a document may have that, both get new ones. */
  public void unnameCopies() {
    session.update(
        """
        update %1$s set sluice_origin = null where unid is null and sluice_origin in (
          select sluice_origin from %1$s t where unid is null
            and not exists (select 1 from sluice_document d where d.unid = t.sluice_origin)
          group by sluice_origin having count(*) > 1)
        """
            .formatted(main.sql()));
  }

  /** Gives each row that waits for a document an origin. */
  public void nameNewRows() {
    session.update(
        "update %s set sluice_origin = cast(%s as varchar) where unid is null and sluice_origin is null"
            .formatted(main.sql(), vendor.newUuid()));
  }

  /** Whether a row has no document. */
  public boolean hasNewRows() {
    return session.number("select 1 from %s where unid is null limit 1".formatted(main.sql())) > 0;
  }

  public long activeRows() {
    return session.number(
        "select count(*) from %s where unid is not null and active is not false"
            .formatted(main.sql()));
  }

  public void forEachUnid(Consumer<String> visitor) {
    session.forEach(
        "select unid from " + main.sql() + " where unid is not null",
        row -> visitor.accept(row.getString(1)));
  }

  /** The UNIDs in other tables whose main row someone has deleted, some of them repeatedly. */
  public void forEachOrphan(Consumer<String> visitor) {
    for (SyncTable part : parts) {
      session.forEach(
          "select p.unid from %s p where p.unid is not null and not exists (select 1 from %s m where m.unid = p.unid)"
              .formatted(part.sql(), main.sql()),
          row -> visitor.accept(row.getString(1)));
    }
  }

  /** Writes that the triggers do not log, so that nothing echoes. */
  public void unlogged(Runnable writes) {
    if (!fed) {
      writes.run();
      return;
    }
    vendor.mark(session, feed);
    try {
      writes.run();
    } catch (RuntimeException e) {
      // On H2 the mark would outlast the transaction, and go back to the pool.
      session.rollback();
      vendor.mark(session, "");
      throw e;
    }
    vendor.mark(session, "");
  }
}
