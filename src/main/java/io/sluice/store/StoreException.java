package io.sluice.store;

import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.failure.StoreExceptions;
import java.sql.SQLException;
import java.util.Objects;

/** A failure of the database. Its message is the database's reason on one line. */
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

  // Until the last callers use StoreExceptions and FailureClassifier.
  public StoreException(SQLException cause) {
    this(StoreExceptions.reasonOf(cause), cause);
  }

  public static StoreException refusal(String reason) {
    return StoreExceptions.refusal(reason);
  }

  public boolean isRefusal() {
    return FailureClassifier.isRefusal(this);
  }

  public boolean isMistake() {
    return FailureClassifier.isMistake(this);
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
