package io.sluice.internal.store.failure;

import io.sluice.internal.support.OutOfMemory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * How far a failure reaches, from one record to all of them. Every kind of process asks here
 * whether to hold a record or to fail the run. Libraries that may be absent are known by name.
 */
public enum FailureScope {
  /** The values of one record. */
  RECORD,

  /**
   * The database does not say, or objects to a type. That is the record's fault where its values
   * bring their own types, and not where the columns are declared.
   */
  UNCLEAR,

  /** HTTP 500, which a server gives for one request as well as for all. */
  SERVER_ERROR,

  /** The address or the statement's text, and so a record only if that was made of its values. */
  ADDRESS,

  /** Something that every record needs is missing, forbidden or broken, until someone mends it. */
  SETUP,

  /** The same, for a time. */
  OUTAGE;

  /** Lost connection, deadlock, H2's closed database, failed file and lack of memory. */
  private static final Pattern LOST_TRANSACTION =
      Pattern.compile("(08|40|57P).*|90028|90031|90067|90098|90108|90121");

  /** Lack of resources, time-out, failure of the system, a lock, a standby that takes no writes. */
  private static final Pattern SQL_OUTAGE =
      Pattern.compile("(53|57|58|XX00[12]).*|55P03|HYT00|25006|90135");

  /** Bad syntax, and too many or too few values. */
  private static final Pattern SQL_TEXT = Pattern.compile("42601|4200[01]|21S0[12]");

  /** A type that does not fit its column, operator or function. */
  private static final Pattern SQL_TYPE = Pattern.compile("42804|42846|42883|42725|42P08|42P18");

  /**
   * A missing or unfit object, right or login, a routine that breaks its contract, and a sequence
   * at its end. H2 has numbers of its own for the same.
   */
  private static final Pattern SQL_SETUP =
      Pattern.compile(
          "(42|28|2F|3D|3F|39P).*|55000|2200H|900(06|16|22|32|36|37|40|43|59|76|77|79|86|87|96|97)"
              + "|901(09|39|54)");

  /**
   * Data, integrity, a subquery with several rows, a trigger, a check option, PL/pgSQL, a value too
   * large for an index, and what H2's subqueries, triggers and functions say of a value.
   */
  private static final Pattern SQL_RECORD =
      Pattern.compile("(22|23|21|09|27|44|P0).*|54000|900(03|04|08|10|14|44|53|56|95)");

  private static final List<Class<?>> OUTAGE_TYPES =
      List.of(
          SocketException.class,
          InterruptedIOException.class,
          UnknownHostException.class,
          SSLException.class,
          ClosedChannelException.class,
          InterruptedException.class,
          RejectedExecutionException.class,
          SQLTransientException.class,
          SQLRecoverableException.class,
          SQLNonTransientConnectionException.class,
          VirtualMachineError.class);

  private static final Pattern OUTAGE_NAMES =
      Pattern.compile(
          ".*(Timeout|TimedOut|NoHttpResponse|ConnectionClosed|CannotGetJdbcConnection"
              + "|CannotCreateTransaction|Disconnect)Exception");

  private static final List<Class<?>> SETUP_TYPES =
      List.of(AccessDeniedException.class, LinkageError.class);

  private static final Pattern SETUP_NAMES =
      Pattern.compile(
          "org\\.apache\\.camel\\.(NoSuch(Bean|BeanType|Endpoint|Language)|FailedToCreateProducer)Exception"
              + "|(org\\.apache\\.kafka|jakarta\\.(mail|jms))\\..*"
              + "(Authentication|AuthenticationFailed|Authorization|Security|InvalidTopic)Exception");

  private static final Pattern FULL_DISK =
      Pattern.compile("No space left on device|Disk quota exceeded|not enough space on the disk");

  private static final Pattern BAD_FILE_NAME =
      Pattern.compile("File already exist|File name too long|Invalid file path");

  /** A login, right, method, media type or protocol that the endpoint takes from nobody. */
  private static final Set<Integer> HTTP_SETUP =
      Set.of(401, 402, 403, 405, 406, 407, 415, 421, 426, 501, 505, 511);

  private static final Set<Integer> HTTP_ADDRESS = Set.of(301, 302, 303, 307, 308, 404, 410);

  /** Judges a failure, given with all its causes. The one that reaches furthest counts. */
  public static FailureScope of(List<Throwable> chain) {
    OutOfMemory.notice(chain.get(0));
    return chain.stream().map(link -> of(link, chain)).max(Comparator.naturalOrder()).orElseThrow();
  }

  private static FailureScope of(Throwable link, List<Throwable> chain) {
    String name = link.getClass().getName();
    if (OUTAGE_TYPES.stream().anyMatch(type -> type.isInstance(link))
        || OUTAGE_NAMES.matcher(name).matches()
        || (link instanceof IOException && says(link, FULL_DISK))) {
      return OUTAGE;
    } else if (link instanceof SQLException sql) {
      boolean wraps = sql instanceof BatchUpdateException && sql.getNextException() != null;
      return ofSql(wraps ? sql.getNextException() : sql);
    } else if (name.endsWith(".GenericFileOperationFailedException")) {
      return chain.stream().anyMatch(it -> says(it, BAD_FILE_NAME)) ? RECORD : SETUP;
    } else if (name.endsWith(".MethodNotFoundException")) {
      // An expression looks for the method in a value of the record.
      return chain.stream().anyMatch(it -> it.getClass().getName().contains("BeanExpression"))
          ? RECORD
          : SETUP;
    } else if (name.endsWith("ConsumerNotAvailableException")) {
      return ADDRESS;
    }
    return SETUP_TYPES.stream().anyMatch(type -> type.isInstance(link))
            || SETUP_NAMES.matcher(name).matches()
        ? SETUP
        : RECORD;
  }

  private static FailureScope ofSql(SQLException failure) {
    String state = Objects.toString(failure.getSQLState(), "");
    if (endsTransaction(failure) || SQL_OUTAGE.matcher(state).matches()) {
      return OUTAGE;
    } else if (isAboutValues(failure, state)) {
      return RECORD;
    } else if (SQL_TEXT.matcher(state).matches()) {
      return isWithinRoutine(failure) ? SETUP : ADDRESS;
    } else if (SQL_TYPE.matcher(state).matches()) {
      return isWithinRoutine(failure) ? SETUP : UNCLEAR;
    } else if (SQL_SETUP.matcher(state).matches()) {
      return SETUP;
    }
    return SQL_RECORD.matcher(state).matches() || isFromH2Trigger(failure) ? RECORD : UNCLEAR;
  }

  /**
   * PostgreSQL has the states of a missing right and of bad syntax for one row as well: in a
   * policy, and in a search text. And a trigger may refuse a row with any state.
   */
  private static boolean isAboutValues(SQLException failure, String state) {
    ServerErrorMessage detail = detailOf(failure);
    if (detail == null) {
      return false;
    }
    String routine = String.valueOf(detail.getRoutine());
    String file = String.valueOf(detail.getFile());
    return routine.equals("ExecWithCheckOptions")
        || routine.equals("exec_stmt_raise")
        || (state.equals("42601") && (file.startsWith("ts") || file.startsWith("jsonpath")));
  }

  /** The variables of a function have their types whatever the record is. */
  private static boolean isWithinRoutine(SQLException failure) {
    ServerErrorMessage detail = detailOf(failure);
    return detail == null ? isFromH2Trigger(failure) : detail.getInternalQuery() != null;
  }

  private static boolean isFromH2Trigger(SQLException failure) {
    return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
        .flatMap(link -> Stream.of(link.getStackTrace()))
        .anyMatch(frame -> frame.getClassName().equals("org.h2.schema.TriggerObject"));
  }

  public static @Nullable ServerErrorMessage detailOf(SQLException failure) {
    return failure instanceof PSQLException known ? known.getServerErrorMessage() : null;
  }

  private static boolean says(Throwable failure, Pattern words) {
    return words.matcher(String.valueOf(failure.getMessage())).find();
  }

  /** Judges an HTTP status that is no success, or 0 for no answer. */
  public static FailureScope ofHttp(int status) {
    if (HTTP_SETUP.contains(status)) {
      return SETUP;
    } else if (HTTP_ADDRESS.contains(status)) {
      return ADDRESS;
    } else if (status == 500) {
      return SERVER_ERROR;
    }
    return status > 500 || status < 300 || status == 408 || status == 429 ? OUTAGE : RECORD;
  }

  /**
   * The same for a server that grants rights item by item.
   *
   * @param own whether the answer is the server's own, and not that of a gateway before it
   */
  public static FailureScope ofHttpItem(int status, boolean own) {
    return status == 403 && own ? RECORD : ofHttp(status);
  }

  /** Whether the writes of earlier records may be gone too, whoever handles the failure. */
  public static boolean endsTransaction(SQLException failure) {
    return LOST_TRANSACTION.matcher(Objects.toString(failure.getSQLState(), "")).matches();
  }

  /** Whether a record that brings its own types would fail whatever its values. */
  public boolean isOfTheSurroundings() {
    return compareTo(ADDRESS) >= 0;
  }
}
