package io.sluice.internal.sync.tables;

import io.sluice.internal.sync.domino.SpoolFile;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.camel.Exchange;
import org.apache.camel.component.sql.SqlPrepareStatementStrategy;

/**
 * Binds the array of a row to a statement by position. Camel's default asks the database for the
 * type of every null, and cannot stream a file.
 */
public final class PositionalParameters implements SqlPrepareStatementStrategy {
  @Override
  public String prepareQuery(String query, boolean named, Exchange exchange) {
    return query;
  }

  @Override
  public Iterator<?> createPopulateIterator(
      String query, String prepared, int count, Exchange exchange, Object row) {
    return Arrays.asList((Object[]) row).iterator();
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
