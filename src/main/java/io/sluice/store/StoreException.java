package io.sluice.store;

import java.sql.SQLException;
import java.util.Objects;

/** A failure of the database. Its message is the database's reason on one line. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know the standard tag "hidden".
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Only Sluice creates these.
   *
   * @hidden
   */
  public StoreException(String message, SQLException cause) {
    super(message, cause);
  }

  /**
   * The cause, with its type.
   *
   * @hidden
   */
  public SQLException sqlCause() {
    return (SQLException) Objects.requireNonNull(getCause());
  }
}
