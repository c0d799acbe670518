package io.sluice.internal.sync.state;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a sync has read Domino.
 *
 * @param signature of the definition that it has read with
 * @param readThrough the time up to which all changes are read, by the server's clock
 * @param reconciledAt when all documents were last compared, by Sluice's clock; null if that is due
 * @param rights the user's rights at that time
 */
public record SyncCheckpoint(
    String signature,
    @Nullable Instant readThrough,
    @Nullable Instant reconciledAt,
    String rights) {
  public static Optional<SyncCheckpoint> of(Session session, String process) {
    return session.find(
        "select * from sluice_sync where process = ?",
        row ->
            new SyncCheckpoint(
                row.getString("signature"),
                SqlValues.instantOrNull(row, "read_through"),
                SqlValues.instantOrNull(row, "reconciled_at"),
                row.getString("rights")),
        process);
  }

  public static void requestReconciliation(Session session, String process) {
    session.update("update sluice_sync set reconciled_at = null where process = ?", process);
  }

  public void store(Session session, String process) {
    session.update("delete from sluice_sync where process = ?", process);
    session.update(
        "insert into sluice_sync (process, signature, read_through, reconciled_at, rights) values (?, ?, ?, ?, ?)",
        process,
        signature,
        readThrough,
        reconciledAt,
        rights);
  }
}
