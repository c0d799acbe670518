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
  private final ParameterDialect dialect;

  /** The names of the parameters; null if any is an expression or a list, which Camel evaluates. */
  private final @Nullable List<String> names;

  private final JsonValueBinder binder = new JsonValueBinder();
  private @Nullable String prepared;

  private NamedSqlParameters(String query, ParameterDialect dialect) {
    this.query = query;
    this.dialect = dialect;
    names =
        query.contains(":?$") || hasList()
            ? null
            : PLAIN_NAME.matcher(query).results().map(it -> it.group(1)).toList();
  }

  /**
   * Sets itself as the strategy of an endpoint. Empty if that fills its parameters in another way.
   */
  static Optional<NamedSqlParameters> installIn(SqlEndpoint endpoint, ParameterDialect dialect) {
    String query = endpoint.getQuery();
    if (endpoint.getPrepareStatementStrategy() != null
        || endpoint.isUseMessageBodyForSql()
        || !endpoint.isAllowNamedParameters()
        || !query.contains(":?")) {
      return Optional.empty();
    }
    NamedSqlParameters parameters = new NamedSqlParameters(query, dialect);
    endpoint.setPrepareStatementStrategy(parameters);
    // Without a count, Camel would ask the database twice for each batch.
    endpoint.setParametersCount(parameters.hasList() ? 0 : query.split(":\\?", -1).length - 1);
    return Optional.of(parameters);
  }

  /** With {@code :#in:name}, the number of parameters differs from message to message. */
  boolean hasList() {
    return query.contains(":?in:");
  }

  @Override
  public String prepareQuery(String sql, boolean allowsNames, Exchange exchange)
      throws SQLException {
    if (prepared == null || hasList()) {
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
    binder.bind(statement, Objects.requireNonNull(prepared), row);
  }
}
