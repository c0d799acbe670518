package io.sluice.internal.packaging;

import io.sluice.internal.store.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The messages that have gathered under one key. Not thread-safe. */
final class Instance {
  final String key;
  final Instant openedAt;
  final List<Long> members = new ArrayList<>();
  final Set<String> interfaces = new TreeSet<>();
  long bytes;

  Instance(String key, Instant openedAt) {
    this.key = key;
    this.openedAt = openedAt;
  }

  static Instance read(ResultSet row) throws SQLException {
    Instance instance = new Instance(row.getString("correlation"), Rows.instant(row, "opened_at"));
    for (String id : row.getString("members").split(",", -1)) {
      instance.members.add(Long.valueOf(id));
    }
    instance.interfaces.addAll(List.of(row.getString("interfaces").split(",", -1)));
    instance.bytes = row.getLong("bytes");
    return instance;
  }

  void add(Message message) {
    members.add(message.id());
    interfaces.add(message.interfaceName());
    bytes += message.bytes();
  }

  String siding() {
    return Sidings.nameOf(key, 0);
  }
}
