package io.sluice.internal.sync.state;

import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and writes the agreements of one process, in the table {@code sluice_document}. */
public record AgreementStore(Session session, String process) {
  private static final int PAGE = 2000;
  private static final List<String> COLUMNS = List.of("unid", "process", "agreement");

  /** The agreement under a UNID or an origin. */
  public Optional<Agreement> find(String unid) {
    return Optional.ofNullable(of(List.of(unid)).get(unid));
  }

  /** The agreements under some UNIDs or origins, as far as there are any. */
  public Map<String, Agreement> of(List<String> unids) {
    Map<String, Agreement> found = new HashMap<>();
    if (!unids.isEmpty()) {
      InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
      session.forEach(
          "select unid, agreement from %s %s where %s = ?"
              .formatted(
                  given.sql(),
                  session.dialect().leftJoinByIndex("sluice_document", "d", "d.unid = sluice_v0"),
                  Indexes.bypass("process")),
          row -> found.put(row.getString(1), StrictJson.read(row.getString(2), Agreement.class)),
          given.parameter(unids),
          process);
    }
    return found;
  }

  /** Those of some origins under which any process has begun a create. */
  public List<String> attemptedAmong(List<String> origins) {
    if (origins.isEmpty()) {
      return List.of();
    }
    InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
    return session.list(
        "select distinct d.unid from %s %s where %s <> ''"
            .formatted(
                given.sql(),
                session.dialect().leftJoinByIndex("sluice_document", "d", "d.unid = sluice_v0"),
                Indexes.bypass("d.unid")),
        row -> row.getString(1),
        given.parameter(origins));
  }

  /** Moves the attempt under an origin to this process, which may have had another name then. */
  public void adopt(String origin) {
    session.update("update sluice_document set process = ? where unid = ?", process, origin);
  }

  /** Whether another process syncs the same document. */
  public boolean isKnownToOthers(String unid) {
    return session.exists(
        "select 1 from sluice_document where unid = ? and process <> ?", unid, process);
  }

  public boolean isEmpty() {
    return !session.exists("select 1 from sluice_document where process = ?", process);
  }

  public long count() {
    return session.number("select count(*) from sluice_document where process = ?", process);
  }

  public void put(String unid, Agreement agreement) {
    delete(List.of(unid));
    insert(Map.of(unid, agreement));
  }

  /** Stores agreements for UNIDs that have none. */
  public void insert(Map<String, Agreement> agreements) {
    AgreementEncoder encoder = new AgreementEncoder();
    List<@Nullable Object[]> rows = new ArrayList<>(agreements.size());
    agreements.forEach(
        (unid, agreement) -> rows.add(new Object[] {unid, process, encoder.encode(agreement)}));
    session.insert("sluice_document", COLUMNS, rows);
  }

  /** Changes all agreements. */
  public void revise(UnaryOperator<Agreement> change) {
    for (List<String> page = unidsAfter("");
        !page.isEmpty();
        page = unidsAfter(page.get(page.size() - 1))) {
      Map<String, Agreement> changed = new HashMap<>();
      for (Map.Entry<String, Agreement> stored : of(page).entrySet()) {
        Agreement rest = change.apply(stored.getValue());
        if (!rest.equals(stored.getValue())) {
          changed.put(stored.getKey(), rest);
        }
      }
      delete(changed.keySet());
      insert(changed);
    }
  }

  /** The next page of the UNIDs and origins that have an agreement. */
  public List<String> unidsAfter(String last) {
    return session.page(
        "select unid from sluice_document where unid > ? and process = ? order by unid",
        PAGE,
        row -> row.getString(1),
        last,
        process);
  }

  public void delete(Collection<String> unids) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    unids.forEach(unid -> sets.add(new Object[] {unid, process}));
    session.batch("delete from sluice_document where unid = ? and process = ?", sets);
  }
}
