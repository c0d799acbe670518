package io.sluice.store;

import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.h2.mvstore.MVStoreException;
import org.postgresql.util.PSQLException;

/** A failure of the database, whose message is the database's reason on one line. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Data exception, integrity, subquery with several rows, trigger, check option, PL/pgSQL. */
  private static final Set<String> REFUSAL_CLASSES =
      Set.of("22", "23", "21", "09", "27", "44", "P0");

  private static final String TRIGGERED_ACTION = "09000";

  /** Too large for an index, and H2's subquery and trigger. */
  private static final Set<String> REFUSAL_STATES = Set.of("54000", "90053", "90044");

  /** What H2's functions say of a value that they cannot take, such as the logarithm of zero. */
  private static final Set<String> BAD_ARGUMENT_STATES =
      Set.of("90003", "90004", "90008", "90010", "90014", "90056", "90095");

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
    return REFUSAL_STATES.contains(state)
        || BAD_ARGUMENT_STATES.contains(state)
        || REFUSAL_CLASSES.stream().anyMatch(state::startsWith)
        || breaksRowPolicy();
  }

  /** Its state is also that of a missing grant, which is no row's fault. */
  private boolean breaksRowPolicy() {
    return state.equals("42501")
        && getCause() instanceof SQLException cause
        && origin(cause) instanceof PSQLException failure
        && failure.getServerErrorMessage() != null
        && "ExecWithCheckOptions".equals(failure.getServerErrorMessage().getRoutine());
  }

  /** Whether the statement is wrong in itself, whatever the state of the database. */
  public boolean isMistake() {
    return state.startsWith("42")
        || state.startsWith("0A")
        || state.startsWith("3F")
        || (state.startsWith("90") && !isOutage())
        || isRefusal();
  }

  public boolean isLockTimeout() {
    return state.equals("HYT00") || state.equals("55P03");
  }

  boolean isMissingTable() {
    return Set.of("42P01", "3F000", "42S02", "42S03", "42S04", "90079").contains(state);
  }

  private boolean isOutage() {
    return getCause() instanceof java.sql.SQLNonTransientConnectionException
        || getCause() instanceof java.sql.SQLTransientException
        || Set.of("90028", "90031", "90108").contains(state);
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
