package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * An instance of {@code collect}: the messages that have gathered under one key. Not thread-safe.
 */
public final class CollectInstance {
  private final String key;
  private final Instant openedAt;
  private final List<Long> members = new ArrayList<>();
  private final Set<String> interfaces = new TreeSet<>();
  private long bytes;

  public CollectInstance(String key, Instant openedAt) {
    this.key = key;
    this.openedAt = openedAt;
  }

  static CollectInstance read(ResultSet row) throws SQLException {
    CollectInstance instance =
        new CollectInstance(row.getString("correlation"), SqlValues.instant(row, "opened_at"));
    for (String id : row.getString("members").split(",", -1)) {
      instance.members.add(Long.valueOf(id));
    }
    instance.interfaces.addAll(List.of(row.getString("interfaces").split(",", -1)));
    instance.bytes = row.getLong("bytes");
    return instance;
  }

  public void add(RecordedMessage message) {
    members.add(message.id());
    interfaces.add(message.interfaceName());
    bytes += message.bytes();
  }

  public String key() {
    return key;
  }

  public String orderingKey() {
    return RecordedMessage.orderingKeyOf(key);
  }

  /** When its first message was received. */
  public Instant openedAt() {
    return openedAt;
  }

  /** The ids of its messages, in order. */
  public List<Long> members() {
    return Collections.unmodifiableList(members);
  }

  /** The names of the interfaces that its messages came through. */
  public Set<String> interfaces() {
    return Collections.unmodifiableSet(interfaces);
  }

  public long bytes() {
    return bytes;
  }
}
