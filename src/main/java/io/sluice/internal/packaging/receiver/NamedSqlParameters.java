package io.sluice.internal.packaging.receiver;

import io.sluice.internal.run.camel.JsonMapBody;
import io.sluice.internal.store.dialect.ParameterDialect;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.component.sql.DefaultSqlPrepareStatementStrategy;
import org.apache.camel.component.sql.SqlEndpoint;
import org.jspecify.annotations.Nullable;

/**
 * Fills the named parameters of a {@code sql:} endpoint. Each row of a batch is an exchange, and so
 * has its own headers.
 */
final class NamedSqlParameters extends DefaultSqlPrepareStatementStrategy {
  private static final Pattern PLAIN_NAME = Pattern.compile(":\\?(\\w+)");

  private final String query;
  private ParameterDialect dialect = ParameterDialect.STANDARD;

  /** Null if there are expressions among them, which are Camel's to evaluate. */
  private final @Nullable List<String> names;

  private @Nullable String prepared;
  private final JsonValueBinder types = new JsonValueBinder();

  private NamedSqlParameters(String query) {
    this.query = query;
    names =
        query.contains(":?$") || varies()
            ? null
            : PLAIN_NAME.matcher(query).results().map(it -> it.group(1)).toList();
  }

  /** Empty for an endpoint that is left as its author has set it up. */
  static Optional<NamedSqlParameters> of(SqlEndpoint endpoint) {
    String query = endpoint.getQuery();
    boolean isPlain =
        endpoint.getPrepareStatementStrategy() == null
            && !endpoint.isUseMessageBodyForSql()
            && endpoint.isAllowNamedParameters()
            && query.contains(":?");
    return isPlain ? Optional.of(new NamedSqlParameters(query)) : Optional.empty();
  }

  /** With a list, the statement has as many parameters as each message has elements. */
  boolean varies() {
    return query.contains(":?in:");
  }

  void configure(SqlEndpoint endpoint, ParameterDialect databaseDialect) {
    dialect = databaseDialect;
    endpoint.setPrepareStatementStrategy(this);
    // Camel would otherwise ask the database twice for each batch.
    endpoint.setParametersCount(varies() ? 0 : query.split(":\\?", -1).length - 1);
  }

  @Override
  public String prepareQuery(String sql, boolean allowsNames, Exchange exchange)
      throws SQLException {
    if (prepared == null || varies()) {
      prepared = dialect.withExactOperands(super.prepareQuery(sql, allowsNames, exchange));
    }
    return prepared;
  }

  @Override
  public Iterator<?> createPopulateIterator(
      String sql, String preparedSql, int expected, Exchange whole, Object row)
      throws SQLException {
    Exchange exchange = row instanceof Exchange own ? own : whole;
    JsonMapBody body = (JsonMapBody) Objects.requireNonNull(exchange.getMessage().getBody());
    if (names == null) {
      return super.createPopulateIterator(sql, preparedSql, expected, exchange, body);
    }
    List<@Nullable Object> values = new ArrayList<>(names.size());
    for (String name : names) {
      Map<String, Object> owner =
          body.containsKey(name) ? body : exchange.getMessage().getHeaders();
      if (!owner.containsKey(name)) {
        throw new IllegalArgumentException("the message has no member \"" + name + "\"");
      }
      values.add(owner.get(name));
    }
    return values.iterator();
  }

  @Override
  public void populateStatement(PreparedStatement statement, Iterator<?> values, int expected)
      throws SQLException {
    List<@Nullable Object> row = new ArrayList<>(expected);
    values.forEachRemaining(
        value -> {
          if (value instanceof Iterator<?> list) {
            list.forEachRemaining(row::add);
          } else {
            row.add(value);
          }
        });
    types.bind(statement, Objects.requireNonNull(prepared), row);
  }
}
