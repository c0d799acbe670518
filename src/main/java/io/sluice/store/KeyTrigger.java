package io.sluice.store;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.h2.api.ErrorCode;
import org.h2.api.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Logs the new keys of a table in {@code sluice_new_key} on H2, whose triggers are classes. Users'
 * databases store this class's name, so it must not move. It is no part of the API.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know the standard tag "hidden".
public final class KeyTrigger implements Trigger {
  /** Stands between the parts of a trigger's name: the feed, the log's schema, and each column. */
  public static final String SEPARATOR = ":";

  private static final String PREFIX = "sluice_keys_";
  private static final Set<Integer> NO_LOG =
      Set.of(
          ErrorCode.SCHEMA_NOT_FOUND_1,
          ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1,
          ErrorCode.TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2);

  private String name = "";
  private String feed = "";
  private String insert = "";
  private List<String> columns = List.of();
  private volatile @Nullable List<Integer> positions;

  /** While H2 alters a table, it puts a temporary name before that of each trigger. */
  @Override
  public void init(
      Connection connection,
      String schema,
      String trigger,
      String table,
      boolean before,
      int type) {
    name = trigger.substring(trigger.indexOf(PREFIX));
    List<String> parts = List.of(name.split(SEPARATOR, -1));
    feed = parts.get(0);
    insert =
        "insert into \"%s\".sluice_new_key (feed, new_keys) values (?, ?)"
            .formatted(parts.get(1).replace("\"", "\"\""));
    columns = parts.subList(2, parts.size());
  }

  @Override
  public void fire(Connection connection, Object @Nullable [] before, Object @Nullable [] after)
      throws SQLException {
    List<Integer> key = positions(connection);
    String now = after == null || key.size() != columns.size() ? null : jsonOf(after, key);
    if (now != null && before != null && now.equals(jsonOf(before, key))) {
      return;
    }
    try (PreparedStatement log = connection.prepareStatement(insert)) {
      log.setString(1, feed);
      log.setString(2, now);
      log.executeUpdate();
    } catch (SQLException e) {
      // The user's table stays writable when Sluice's own have been dropped.
      if (!NO_LOG.contains(e.getErrorCode())) {
        throw e;
      }
    }
  }

  private static String jsonOf(@Nullable Object[] row, List<Integer> key) {
    StringJoiner json = new StringJoiner(",", "[[", "]]");
    for (int position : key) {
      String text = Objects.toString(row[position], "");
      json.add('"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"');
    }
    return json.toString();
  }

  /** The positions of those of the key's columns that the table still has. */
  private List<Integer> positions(Connection connection) throws SQLException {
    List<Integer> known = positions;
    if (known != null) {
      return known;
    }
    String sql =
        """
        select distinct lower(column_name), ordinal_position
        from information_schema.triggers join information_schema.columns
          on table_schema = event_object_schema and table_name = event_object_table
        where trigger_name = ?
        """;
    Map<String, Integer> all = new HashMap<>();
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      query.setString(1, name);
      try (ResultSet column = query.executeQuery()) {
        while (column.next()) {
          all.put(column.getString(1), column.getInt(2) - 1);
        }
      }
    }
    List<Integer> found = columns.stream().filter(all::containsKey).map(all::get).toList();
    positions = found;
    return found;
  }
}
