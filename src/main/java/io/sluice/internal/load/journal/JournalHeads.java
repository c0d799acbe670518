package io.sluice.internal.load.journal;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes which deliveries the journal of a process has, and in what order. */
public record JournalHeads(Session session, String process) {
  private static final List<String> COLUMNS =
      List.of(
          "delivery_id",
          "process",
          "name",
          "place",
          "run_id",
          "state",
          "scope",
          "unlisted",
          "late",
          "valid_at",
          "changed_at",
          "first_columns");
  private static final String ALL =
      "select " + String.join(", ", COLUMNS) + " from sluice_journal ";
  private static final String OWN = ALL + "where process = ? ";
  private static final int PAGE = 20;

  public Optional<JournalHead> find(long delivery) {
    return session.find(ALL + "where delivery_id = ?", JournalHead::read, delivery);
  }

  /** Those that have not expired, in their order. */
  public List<JournalHead> kept() {
    return session.list(
        OWN + "and state <> 'expired' order by process, place", JournalHead::read, process);
  }

  /** From the last in the order backwards, read as far as they are asked for. */
  Stream<JournalHead> backwards() {
    return Stream.iterate(
            before(Long.MAX_VALUE),
            page -> !page.isEmpty(),
            page -> before(page.get(page.size() - 1).place()))
        .flatMap(List::stream);
  }

  private List<JournalHead> before(long place) {
    return session.page(
        OWN + "and place < ? order by process desc, place desc",
        PAGE,
        JournalHead::read,
        process,
        place);
  }

  public void add(List<JournalHead> heads, Instant now) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (JournalHead head : heads) {
      rows.add(
          new @Nullable Object[] {
            head.id(),
            process,
            head.name(),
            head.place(),
            head.run(),
            SqlValues.word(head.state()),
            SqlValues.word(head.scope()),
            SqlValues.word(head.unlisted()),
            head.late(),
            head.validAt(),
            now,
            String.join(",", head.firstColumns())
          });
    }
    session.insert("sluice_journal", COLUMNS, rows);
  }

  void delete(long delivery) {
    session.update("delete from sluice_journal where delivery_id = ?", delivery);
  }

  void move(long delivery, long place) {
    set(delivery, "place", place);
  }

  public void set(long delivery, JournalHead.Scope scope) {
    set(delivery, "scope", SqlValues.word(scope));
  }

  public void set(long delivery, JournalHead.Unlisted unlisted) {
    set(delivery, "unlisted", SqlValues.word(unlisted));
  }

  /** Keeps how far the query had been read before a delivery. */
  void rememberMark(long delivery) {
    session.update(
        "update sluice_journal set read_before = (select read_through from sluice_process where name = ?) where delivery_id = ?",
        process,
        delivery);
  }

  /** Has the query go on from where it was before a delivery. */
  public void restoreMark(long delivery) {
    session.update(
        "update sluice_process set read_through = (select read_before from sluice_journal where delivery_id = ?) where name = ?",
        delivery,
        process);
  }

  public void markUndone(long delivery) {
    set(delivery, "state", SqlValues.word(JournalHead.State.UNDONE));
  }

  private void set(long delivery, String column, Object value) {
    session.update(
        "update sluice_journal set " + column + " = ? where delivery_id = ?", value, delivery);
  }
}
