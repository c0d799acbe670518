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
 * Fills the named parameters of a {@code sql:} endpoint. Each element of a batch is an exchange,
 * and so has its own headers, or else the {@link Rows} of a {@link PlainInsert}.
 */
final class NamedSqlParameters extends DefaultSqlPrepareStatementStrategy {
  private static final Pattern PLAIN_NAME = Pattern.compile(":\\?(\\w+)");

  private final String query;
  private final ParameterDialect dialect;

  /** The names of the parameters; null if any is an expression or a list, which Camel evaluates. */
  private final @Nullable List<String> names;

  private final @Nullable PlainInsert insert;

  // Two, since a binder remembers the types of the parameters of one statement.
  private final JsonValueBinder binderOfOneRow = new JsonValueBinder();
  private final JsonValueBinder binderOfRows = new JsonValueBinder();

  private @Nullable String ofOneRow;
  private @Nullable String prepared;

  /** Messages that go into one statement. They are the whole of their batch. */
  record Rows(List<Exchange> each) {}

  private NamedSqlParameters(String query, ParameterDialect dialect) {
    insert = PlainInsert.of(query).orElse(null);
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

  @Nullable PlainInsert plainInsert() {
    return insert;
  }

  /** With {@code :#in:name}, the number of parameters differs from message to message. */
  boolean hasList() {
    return query.contains(":?in:");
  }

  @Override
  public String prepareQuery(String sql, boolean allowsNames, Exchange exchange)
      throws SQLException {
    if (ofOneRow == null || hasList()) {
      ofOneRow = dialect.withExactOperands(super.prepareQuery(sql, allowsNames, exchange));
    }
    prepared =
        insert != null
                && exchange.getMessage().getBody() instanceof List<?> batch
                && batch.get(0) instanceof Rows rows
            ? insert.widen(ofOneRow, rows.each().size())
            : ofOneRow;
    return prepared;
  }

  @Override
  public Iterator<?> createPopulateIterator(
      String sql, String preparedSql, int expected, Exchange whole, Object row)
      throws SQLException {
    List<Exchange> each =
        row instanceof Rows rows ? rows.each() : List.of(row instanceof Exchange own ? own : whole);
    if (names == null) {
      Exchange only = each.get(0);
      return super.createPopulateIterator(
          sql, preparedSql, expected, only, only.getMessage().getBody());
    }
    List<@Nullable Object> values = new ArrayList<>(names.size() * each.size());
    for (Exchange exchange : each) {
      JsonMapBody body = (JsonMapBody) Objects.requireNonNull(exchange.getMessage().getBody());
      for (String name : names) {
        Map<String, Object> owner =
            body.containsKey(name) ? body : exchange.getMessage().getHeaders();
        if (!owner.containsKey(name)) {
          throw new IllegalArgumentException("the message has no member \"" + name + "\"");
        }
        values.add(owner.get(name));
      }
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
    String sql = Objects.requireNonNull(prepared);
    (sql.equals(ofOneRow) ? binderOfOneRow : binderOfRows).bind(statement, sql, row);
  }
}
