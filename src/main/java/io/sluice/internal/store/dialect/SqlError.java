package io.sluice.internal.store.dialect;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an error of a database means, whichever vendor reports it. */
public enum SqlError {
  /** The connection or the transaction is gone, with all that was not committed. */
  TRANSACTION_LOST("(08|40).*"),
  /** Another session has held a lock for longer than this one would wait. */
  LOCK_TIMEOUT,
  /** The database or the transaction takes no writes, as on a standby. */
  READ_ONLY("25006"),
  /** The server lacks a resource, has cancelled the statement, or has failed in itself. */
  UNAVAILABLE("(53|57|58).*"),
  /** The statement has bad syntax, or too many or too few values. */
  BAD_STATEMENT("42000|21S0[12]"),
  /** A type does not fit its column, operator or function. */
  WRONG_TYPE,
  /** The statement asks for something that the database cannot do. */
  UNSUPPORTED("0A.*"),
  /** A table or its schema does not exist. */
  MISSING_TABLE("3F000|42S02"),
  /** Another object is missing, forbidden, or unfit for the statement. */
  UNUSABLE_OBJECT("(42|3F).*"),
  /** The login is wrong, or an object is not ready: a routine is broken, a sequence is used up. */
  BAD_SETUP("(28|2F|3D).*|2200H|55000"),
  /** A row with the same key exists. */
  DUPLICATE_KEY("23505"),
  /** A column that is {@code not null} has got no value. */
  NULL_NOT_ALLOWED("23502"),
  /** A type, a constraint or a trigger refuses a value, or a subquery has given several rows. */
  BAD_VALUE("(22|23|21|09|27|44).*"),
  /** The statement cannot run within a transaction, like {@code VACUUM}. */
  NEEDS_AUTOCOMMIT("25001|2D000"),
  /** The statement does not fit the state of the transaction, a cursor or a dependent object. */
  WRONG_STATE("[23]...."),
  /** The code says nothing that Sluice knows. */
  UNKNOWN;

  private final @Nullable Pattern states;

  /** For a meaning that only vendors have codes for. */
  SqlError() {
    states = null;
  }

  SqlError(String states) {
    this.states = Pattern.compile(states);
  }

  /** The meaning of the SQL states that vendors share. The first constant that matches counts. */
  public static SqlError ofState(String state) {
    return Stream.of(values())
        .filter(error -> error.states != null && error.states.matcher(state).matches())
        .findFirst()
        .orElse(UNKNOWN);
  }

  /** Whether the statement does not fit the database's objects or its language. */
  public boolean isFaultOfStatement() {
    return switch (this) {
      case BAD_STATEMENT, WRONG_TYPE, UNSUPPORTED, MISSING_TABLE, UNUSABLE_OBJECT -> true;
      default -> false;
    };
  }

  /** Whether the database may well take the same statement later. */
  public boolean isTemporary() {
    return switch (this) {
      case TRANSACTION_LOST, LOCK_TIMEOUT, READ_ONLY, UNAVAILABLE -> true;
      default -> false;
    };
  }
}
