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

/** The stored instances of one process. The caller has its lock. */
public record InstanceTable(Session session, String process) {
  private static final List<String> COLUMNS =
      List.of("process", "correlation", "messages", "bytes", "members", "interfaces", "opened_at");

  public List<CollectInstance> of(Collection<String> keys) {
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

  /** The oldest of those that were opened at that time or before. */
  public List<CollectInstance> openedBy(Instant time, int limit) {
    return session.page(
        "select * from sluice_instance where process = ? and opened_at <= ? order by process, opened_at",
        limit,
        CollectInstance::read,
        process,
        time);
  }

  /** Removes the instances with the given keys, and stores the open ones. */
  public void replace(Collection<String> keys, Collection<CollectInstance> open) {
    session.batch(
        "delete from sluice_instance where process = ? and correlation = ?",
        keys.stream().<@Nullable Object[]>map(key -> new Object[] {process, key}).toList());
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (CollectInstance it : open) {
      String members = it.members.stream().map(String::valueOf).collect(Collectors.joining(","));
      rows.add(
          new Object[] {
            process,
            it.key,
            (long) it.members.size(),
            it.bytes,
            members,
            String.join(",", it.interfaces),
            it.openedAt
          });
    }
    session.dialect().insert(session, "sluice_instance", COLUMNS, rows);
  }

  /** Sends the messages of an instance through again, ahead of all others with their key. */
  public void dissolve(CollectInstance instance) {
    replace(List.of(instance.key), List.of());
    BlockedKeys sidings = new BlockedKeys(session, process);
    sidings.park(Map.of(instance.siding(), instance.members));
    sidings.open(instance.siding());
  }
}
