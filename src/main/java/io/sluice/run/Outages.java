package io.sluice.run;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.camel.spi.HttpResponseAware;

/** Tells the failures of the surroundings from those of a record. */
public final class Outages {
  /** Lost connection, deadlock, lack of resources, time-out or shutdown, failure of the system. */
  private static final List<String> SQL_CLASSES = List.of("08", "40", "53", "57", "58");

  /** A lock that was not granted, and a standby that takes no writes. */
  private static final Set<String> SQL_STATES = Set.of("55P03", "HYT00", "25006");

  /** H2's closed connection or database, broken connection, failed file and lack of memory. */
  private static final Set<String> H2_LOSSES =
      Set.of("90028", "90031", "90067", "90098", "90108", "90121");

  private static final Set<Integer> HTTP_STATUSES = Set.of(408, 429, 502, 503, 504);

  private static final List<Class<?>> TYPES =
      List.of(
          SocketException.class,
          InterruptedIOException.class,
          UnknownHostException.class,
          SSLException.class,
          java.nio.channels.ClosedChannelException.class,
          InterruptedException.class,
          RejectedExecutionException.class,
          SQLTransientException.class,
          SQLRecoverableException.class,
          SQLNonTransientConnectionException.class,
          VirtualMachineError.class);

  /** The same, from libraries that may be absent. */
  private static final Pattern NAMES =
      Pattern.compile(
          ".*(Timeout|TimedOut|NoHttpResponse|ConnectionClosed|ConsumerNotAvailable|CannotGetJdbcConnection|Disconnect)Exception");

  private Outages() {}

  public static boolean isOutage(Throwable failure) {
    return Failures.chainOf(failure).stream().anyMatch(Outages::isOutageItself);
  }

  private static boolean isOutageItself(Throwable failure) {
    if (failure instanceof SQLException sql) {
      String state = stateOf(sql);
      if (SQL_CLASSES.stream().anyMatch(state::startsWith)
          || SQL_STATES.contains(state)
          || H2_LOSSES.contains(state)) {
        return true;
      }
    }
    return TYPES.stream().anyMatch(type -> type.isInstance(failure))
        || NAMES.matcher(failure.getClass().getName()).matches()
        || (failure instanceof HttpResponseAware http
            && HTTP_STATUSES.contains(http.getHttpResponseCode()))
        || (failure instanceof IOException && isFullDisk(String.valueOf(failure.getMessage())));
  }

  private static boolean isFullDisk(String message) {
    return message.contains("No space left on device")
        || message.contains("Disk quota exceeded")
        || message.contains("not enough space on the disk");
  }

  /** Whether the writes of earlier records may be gone too, whoever handles the failure. */
  static boolean endsTransaction(SQLException failure) {
    String state = stateOf(failure);
    return state.startsWith("08")
        || state.startsWith("40")
        || state.startsWith("57P")
        || H2_LOSSES.contains(state);
  }

  private static String stateOf(SQLException failure) {
    return Objects.toString(failure.getSQLState(), "");
  }
}
