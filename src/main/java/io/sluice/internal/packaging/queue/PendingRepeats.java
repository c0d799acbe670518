package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Repeats that came before the fate of their message was known. One by one they would have taken
 * its place if it was held, so they do that if it fails. The caller has the lock of the process.
 */
public record PendingRepeats(Session session) {
  private record Standby(long n, String payload, @Nullable String source, @Nullable Long line) {}

  /** Keeps those whose text differs from that of the message with the given id. */
  public void add(Map<Long, IncomingMessage> repeats) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    repeats.forEach(
        (id, it) ->
            sets.add(
                new @Nullable Object[] {
                  it.text(), it.origin().source(), it.origin().line(), id, it.text()
                }));
    session.batch(
        """
        insert into sluice_standby (message_id, n, payload, source, line)
        select id, nextval('sluice_message_id'), cast(? as varchar), cast(? as varchar), cast(? as bigint)
        from sluice_message where id = ? and payload <> ?
        """,
        sets);
  }

  /** Gives each of the messages the text of its oldest stand-by, and tells whether any had one. */
  public boolean stepIn(List<Long> messages) {
    boolean any = false;
    if (session.exists("select 1 from sluice_standby")) {
      for (long id : messages) {
        Optional<Standby> oldest =
            session.first(
                "select * from sluice_standby where message_id = ? order by message_id, n",
                row ->
                    new Standby(
                        row.getLong("n"),
                        row.getString("payload"),
                        row.getString("source"),
                        SqlValues.longOrNull(row, "line")),
                id);
        oldest.ifPresent(standby -> use(id, standby));
        any |= oldest.isPresent();
      }
    }
    return any;
  }

  private void use(long id, Standby standby) {
    MessageTable table = new MessageTable(session);
    table.rewrite(id, standby.payload());
    table.update(List.of(id), "source = ?, line = ?", standby.source(), standby.line());
    session.update("delete from sluice_standby where message_id = ? and n = ?", id, standby.n());
  }

  /** Removes those whose message is finished, which needs no lock. */
  void removeNeedless() {
    session.update(
        """
        delete from sluice_standby s where not exists (
          select 1 from sluice_message m where m.id = s.message_id and m.ended_at is null)
        """);
  }
}
