package io.sluice.internal.operate;

import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its values, put together from the parts that apply. */
record Query(String sql, List<Object> values) {
  Query {
    values = List.copyOf(values);
  }

  static Query of(String sql, Object... values) {
    return new Query(sql, List.of(values));
  }

  Query plus(Query more) {
    List<Object> all = new ArrayList<>(values);
    all.addAll(more.values);
    return new Query(sql + " " + more.sql, all);
  }

  Query plus(String more, Object... moreValues) {
    return plus(of(more, moreValues));
  }

  /** Adds a condition on one value, unless there is no value. */
  Query and(String condition, @Nullable Object value) {
    return value == null ? this : plus("and " + condition, value);
  }

  <T> List<T> list(Session session, Session.Mapper<T> mapper) {
    return session.list(sql, mapper, values.toArray());
  }

  <T> Listing<T> listing(Database database, Session.Mapper<T> mapper) {
    return (limit, visitor) -> {
      Query limited = limit == Listing.ALL ? this : plus("limit ?", limit);
      try (Session session = database.session()) {
        session.forEach(
            limited.sql, row -> visitor.accept(mapper.map(row)), limited.values.toArray());
      }
    };
  }
}
