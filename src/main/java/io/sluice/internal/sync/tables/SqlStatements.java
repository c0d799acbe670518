package io.sluice.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.store.Session;
import io.sluice.internal.sync.domino.SpoolFile;
import io.sluice.store.StoreException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.component.sql.SqlConstants;
import org.apache.camel.component.sql.SqlEndpoint;
import org.apache.camel.component.sql.SqlPrepareStatementStrategy;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Writes through camel-sql endpoints, one for each statement, in the transaction of a session. */
final class SqlStatements {
  private static final int MOST_ENDPOINTS = 100;

  private final SqlComponent component;
  private final JdbcTemplate connection;
  private final Map<String, Producer> producers = new HashMap<>();

  /** Binds arrays by position. Camel's own way asks the database for the type of every null. */
  private static final class ByPosition implements SqlPrepareStatementStrategy {
    @Override
    public String prepareQuery(String query, boolean named, Exchange exchange) {
      return query;
    }

    @Override
    public Iterator<?> createPopulateIterator(
        String query, String prepared, int count, Exchange exchange, Object set) {
      return Arrays.asList((Object[]) set).iterator();
    }

    @Override
    public void populateStatement(PreparedStatement statement, Iterator<?> values, int count)
        throws SQLException {
      for (int i = 1; i <= count; i++) {
        Object value = values.next();
        if (value instanceof SpoolFile.Slice content) {
          statement.setBinaryStream(i, content.open(), content.length());
        } else {
          statement.setObject(i, value);
        }
      }
    }
  }

  /** The context's own {@code sql} component may be a host's, with another data source. */
  SqlStatements(CamelContext context, Session session) {
    component = new SqlComponent(context);
    DataSource source = session.call(open -> new SingleConnectionDataSource(open, true));
    connection = new JdbcTemplate(source);
  }

  /** Runs a statement once for each set of parameters, and counts the rows that it changed. */
  long batch(String sql, List<@Nullable Object[]> sets) {
    if (sets.isEmpty()) {
      return 0;
    }
    try {
      Producer producer = producer(sql, sets.get(0).length);
      Exchange exchange = producer.getEndpoint().createExchange();
      exchange.getMessage().setBody(sets.iterator());
      producer.process(exchange);
      return requireNonNull(
          exchange.getMessage().getHeader(SqlConstants.SQL_UPDATE_COUNT, Long.class));
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof SQLException refusal) {
          throw new StoreException(refusal);
        }
      }
      throw RuntimeCamelException.wrapRuntimeException(e);
    }
  }

  private Producer producer(String sql, int parameters) throws Exception {
    Producer producer = producers.get(sql);
    if (producer == null) {
      SqlEndpoint endpoint = new SqlEndpoint("sql:sluice-sync", component);
      endpoint.setQuery(sql);
      endpoint.setJdbcTemplate(connection);
      endpoint.setPrepareStatementStrategy(new ByPosition());
      endpoint.setParametersCount(parameters);
      endpoint.setBatch(true);
      // By default a batch commits the transaction around it.
      endpoint.setBatchAutoCommitDisabled(false);
      producer = endpoint.createProducer();
      ServiceHelper.startService(producer);
      if (producers.size() == MOST_ENDPOINTS) {
        producers.clear();
      }
      producers.put(sql, producer);
    }
    return producer;
  }
}
