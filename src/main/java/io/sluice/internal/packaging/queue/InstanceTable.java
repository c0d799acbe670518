package io.sluice.internal.packaging.queue;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The open instances of one process in {@code sluice_instance}. The caller has the process's lock.
 */
public record InstanceTable(Session session, String process) {
  private static final List<String> COLUMNS =
      List.of("process", "correlation", "messages", "bytes", "members", "interfaces", "opened_at");

  public List<CollectInstance> withKeys(Collection<String> keys) {
    InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
    String join =
        session
            .dialect()
            .leftJoinByIndex("sluice_instance", "i", "i.process = ? and i.correlation = sluice_v0");
    List<CollectInstance> found = new ArrayList<>();
    session.forEach(
        "select i.* from " + given.sql() + " " + join,
        row -> {
          if (row.getString("correlation") != null) {
            found.add(CollectInstance.read(row));
          }
        },
        given.parameter(List.copyOf(keys)),
        process);
    return found;
  }

  /** The oldest of the instances that were opened at that time or before. */
  public List<CollectInstance> openedBy(Instant time, int limit) {
    return session.page(
        "select * from sluice_instance where process = ? and opened_at <= ? order by process, opened_at",
        limit,
        CollectInstance::read,
        process,
        time);
  }

  /** Deletes the instances with the given keys, and then stores the open ones. */
  public void replace(Collection<String> keys, Collection<CollectInstance> open) {
    session.batch(
        "delete from sluice_instance where process = ? and correlation = ?",
        keys.stream().<@Nullable Object[]>map(key -> new Object[] {process, key}).toList());
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (CollectInstance it : open) {
      rows.add(
          new Object[] {
            process,
            it.key(),
            (long) it.members().size(),
            it.bytes(),
            it.members().stream().map(String::valueOf).collect(Collectors.joining(",")),
            String.join(",", it.interfaces()),
            it.openedAt()
          });
    }
    session.dialect().insert(session, "sluice_instance", COLUMNS, rows);
  }

  /**
   * Deletes an instance and parks its messages, so that the packaging job takes them again before
   * any later message with their key.
   */
  public void dissolve(CollectInstance instance) {
    replace(List.of(instance.key()), List.of());
    BlockedKeys blockedKeys = new BlockedKeys(session, process);
    blockedKeys.park(Map.of(instance.orderingKey(), instance.members()));
    blockedKeys.markDue(instance.orderingKey());
  }

  /** Makes instances that claim to have been opened in the future count as opened now. */
  public void correctFutureTimes(Instant now) {
    session.update(
        "update sluice_instance set opened_at = ? where process = ? and opened_at > ?",
        now,
        process,
        now);
  }
}
