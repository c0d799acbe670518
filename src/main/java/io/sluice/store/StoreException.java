package io.sluice.store;

import io.sluice.internal.store.failure.FailureScope;
import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.h2.mvstore.MVStoreException;

/** A failure of the database, whose message is the database's reason on one line. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private static final String TRIGGERED_ACTION = "09000";

  /** Both databases append the statement or its position, which says nothing to a user. */
  private static final Pattern NOISE =
      Pattern.compile("(?s)(; SQL statement:|\\n\\s*(Where|Position):| \\[\\d+-\\d+]$).*");

  private final String state;

  public StoreException(SQLException cause) {
    super(reason(origin(cause)), cause);
    state = Objects.requireNonNullElse(origin(cause).getSQLState(), "");
  }

  /** A refusal that the database has made without a word. */
  public static StoreException refusal(String reason) {
    return new StoreException(new SQLException(reason, TRIGGERED_ACTION));
  }

  /** Whether the values of a row are at fault, as opposed to the database or the statement. */
  public boolean isRefusal() {
    return scope() == FailureScope.RECORD;
  }

  private FailureScope scope() {
    return FailureScope.of(
        Stream.<Throwable>iterate(this, Objects::nonNull, Throwable::getCause).toList());
  }

  /** Whether the statement is wrong in itself, whatever the state of the database. */
  public boolean isMistake() {
    return state.startsWith("42")
        || state.startsWith("0A")
        || state.startsWith("3F")
        || state.startsWith("21")
        || (state.startsWith("90") && scope() != FailureScope.OUTAGE)
        || isRefusal();
  }

  public boolean isLockTimeout() {
    return state.equals("HYT00") || state.equals("55P03");
  }

  public boolean isMissingTable() {
    return Set.of("42P01", "3F000", "42S02", "42S03", "42S04", "90079").contains(state);
  }

  public SQLException origin() {
    return origin((SQLException) Objects.requireNonNull(getCause()));
  }

  private static SQLException origin(SQLException failure) {
    if (failure instanceof BatchUpdateException && failure.getNextException() != null) {
      return failure.getNextException();
    }
    // The pool reports its own time-out and keeps the driver's reason as the cause.
    if (failure instanceof java.sql.SQLTransientConnectionException
        && failure.getCause() instanceof SQLException cause) {
      return cause;
    }
    return failure;
  }

  private static String reason(SQLException failure) {
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    // H2 tells of a failed write in its own terms, and keeps the system's reason as a cause.
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof MVStoreException && cause.getCause() instanceof IOException reason) {
        return "H2 cannot use its file: "
            + Objects.toString(reason.getMessage(), reason.toString());
      }
    }
    return NOISE
        .matcher(message)
        .replaceFirst("")
        .replaceFirst("^ERROR: ", "")
        .replaceAll("\\s*\\n\\s*", " ");
  }
}
