package io.sluice.internal.operate.listing;

import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlRunner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query and its parameters, put together from the conditions that apply. */
public record ListQuery(String sql, List<Object> values) {
  public ListQuery {
    values = List.copyOf(values);
  }

  public static ListQuery of(String sql, Object... values) {
    return new ListQuery(sql, List.of(values));
  }

  public ListQuery plus(ListQuery more) {
    List<Object> all = new ArrayList<>(values);
    all.addAll(more.values);
    return new ListQuery(sql + " " + more.sql, all);
  }

  public ListQuery plus(String more, Object... moreValues) {
    return plus(of(more, moreValues));
  }

  /** Adds a condition on one value, unless there is no value. */
  public ListQuery and(String condition, @Nullable Object value) {
    return value == null ? this : plus("and " + condition, value);
  }

  public <T> List<T> list(Session session, SqlRunner.Mapper<T> mapper) {
    return session.list(sql, mapper, values.toArray());
  }

  /** The first rows. */
  public <T> List<T> page(Session session, int rows, SqlRunner.Mapper<T> mapper) {
    return session.page(sql, rows, mapper, values.toArray());
  }

  public <T> Listing<T> listing(Database database, SqlRunner.Mapper<T> mapper) {
    return (limit, visitor) -> {
      try (Session session = database.session()) {
        String limited = limit == Listing.ALL ? sql : session.dialect().limit(sql, limit);
        session.forEach(limited, row -> visitor.accept(mapper.map(row)), values.toArray());
      }
    };
  }
}
