package io.sluice.internal.store.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** A statement's parameter that sets itself, for values that drivers take in different ways. */
@FunctionalInterface
public interface Parameter {
  void bind(PreparedStatement statement, int index) throws SQLException;
}
