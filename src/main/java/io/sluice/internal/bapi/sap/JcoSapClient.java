package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.definition.CallDestination;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls functions through JCo. A call and its commit share one context, on the caller's thread. */
record JcoSapClient(CallDestination.Jco target, Path lib) implements SapClient {
  private static final SapRequest COMMIT =
      SapRequest.of("BAPI_TRANSACTION_COMMIT", List.of("WAIT"), List.of("X"));
  private static final String ROLLBACK = "BAPI_TRANSACTION_ROLLBACK";

  /** The number of the error group {@code JCO_ERROR_LOGON_FAILURE}. */
  private static final String LOGON_FAILURE = "103";

  @Override
  public PreparedCall prepare(SapRequest request, long number, String eventKey)
      throws NotSentException {
    JcoLibrary library = JcoLibrary.in(lib);
    try {
      JcoObject destination = library.destination(target);
      JcoObject context = library.type("JCoContext");
      context.call("begin", destination);
      try {
        return prepare(request, context, destination);
      } catch (JcoException | RuntimeException e) {
        end(context, destination);
        throw e;
      }
    } catch (JcoException e) {
      throw notSent(e);
    }
  }

  private PreparedCall prepare(SapRequest request, JcoObject context, JcoObject destination)
      throws JcoException {
    // JCo caches the descriptions of functions, so only a ping shows that SAP can be reached.
    destination.call("ping");
    JcoFunction function = JcoFunction.of(destination, request.function());
    JcoFunction commit = target.commits() ? JcoFunction.of(destination, COMMIT.function()) : null;
    if (!function.hasReturn()) {
      throw new JcoException(
          request.function() + " has no RETURN, so no answer would show success");
    }
    Optional<String> badValue = function.fill(request);
    return new PreparedCall() {
      @Override
      public CallOutcome send() throws NotSentException {
        return badValue.isPresent()
            ? CallOutcome.refused("it was not sent, since " + badValue.get())
            : execute(function, request, commit, destination);
      }

      @Override
      public void close() {
        end(context, destination);
      }
    };
  }

  /**
   * Runs the function, and commits or rolls back. Without {@code commit}, the function commits its
   * own work, which cannot be rolled back.
   */
  private CallOutcome execute(
      JcoFunction function, SapRequest request, @Nullable JcoFunction commit, JcoObject destination)
      throws NotSentException {
    try {
      function.execute(destination);
      SapReply reply = SapReply.to(request, function.returned(), function.outputs());
      CallOutcome reported = reply.reportedOutcome();
      if (commit != null && reported.status() == CallStatus.POSTED) {
        return commit(commit, destination, reported);
      }
      return commit != null && rollBack(destination) ? reported : reply.outcome();
    } catch (JcoException e) {
      requireNotDenied(request, e);
      if (!e.isRaised()) {
        return CallOutcome.unknown(String.valueOf(e.getMessage()));
      }
      if (commit != null) {
        rollBack(destination);
      }
      return CallOutcome.refused("the function raised an exception: " + e.getMessage());
    }
  }

  private void requireNotDenied(SapRequest request, JcoException failure) throws NotSentException {
    if (isDenial(failure, request.function())) {
      throw SapDenials.of(request.function(), String.valueOf(failure.getMessage()));
    } else if (isFailedLogon(failure)) {
      throw notSent(failure);
    }
  }

  private static CallOutcome commit(JcoFunction commit, JcoObject destination, CallOutcome call)
      throws NotSentException {
    try {
      commit.fill(COMMIT);
      commit.execute(destination);
      CallOutcome outcome = SapReply.of(commit.returned()).reportedOutcome();
      return outcome.status() == CallStatus.POSTED
          ? call
          : CallOutcome.refused("the commit failed: " + outcome.response());
    } catch (JcoException e) {
      if (isDenial(e, COMMIT.function())) {
        // If the rollback is denied too, ending the context discards the work.
        rollBack(destination);
        throw SapDenials.of(COMMIT.function(), String.valueOf(e.getMessage()));
      }
      return CallOutcome.unknown("the commit was not answered: " + e.getMessage());
    }
  }

  /** Returns whether SAP has confirmed the rollback. */
  private static boolean rollBack(JcoObject destination) {
    try {
      JcoFunction.of(destination, ROLLBACK).execute(destination);
      return true;
    } catch (JcoException e) {
      return false;
    }
  }

  private static void end(JcoObject context, JcoObject destination) {
    try {
      context.call("end", destination);
    } catch (JcoException e) {
      // The call's outcome is known by now, and this failure must not make it look unsent.
    }
  }

  @Override
  public void ping() throws NotSentException {
    try {
      JcoObject destination = JcoLibrary.in(lib).destination(target);
      JcoFunction.of(destination, SapRequest.PING.function()).execute(destination);
    } catch (JcoException e) {
      // The user may not be authorised to ping, but a denial also shows that SAP is up.
      if (!isDenial(e, SapRequest.PING.function())) {
        throw notSent(e);
      }
    }
  }

  @Override
  public String query(SapRequest request, String parameter) throws NotSentException {
    try {
      JcoObject destination = JcoLibrary.in(lib).destination(target);
      JcoFunction function = JcoFunction.of(destination, request.function());
      boolean answered =
          function.fill(request).isEmpty() && succeeds(function, request, destination);
      return answered ? function.valueOf(parameter) : "";
    } catch (JcoException e) {
      throw notSent(e);
    }
  }

  private boolean succeeds(JcoFunction function, SapRequest request, JcoObject destination)
      throws NotSentException {
    try {
      function.execute(destination);
      return !SapReply.of(function.returned()).hasErrors();
    } catch (JcoException e) {
      requireNotDenied(request, e);
      return false;
    }
  }

  private static boolean isFailedLogon(JcoException failure) {
    return propertyOf(failure, "getGroup").equals(LOGON_FAILURE);
  }

  /** Whether SAP has rejected the call without running the function. */
  private static boolean isDenial(JcoException failure, String function) {
    String key = propertyOf(failure, "getKey");
    return failure.isRaised()
        ? SapDenials.matchesException(key)
        : SapDenials.matches(function, key, String.valueOf(failure.getMessage()));
  }

  /** A property of the exception that JCo has thrown, or an empty text if it has no such getter. */
  private static String propertyOf(JcoException failure, String getter) {
    Throwable thrown = failure.getCause();
    try {
      return thrown == null ? "" : new JcoObject(thrown).text(getter);
    } catch (JcoException noSuchGetter) {
      return "";
    }
  }

  private NotSentException notSent(JcoException cause) {
    boolean logon = isFailedLogon(cause);
    String what =
        logon ? "the logon failed at the destination " : "JCo cannot call the destination ";
    return new NotSentException(what + target + ": " + cause.getMessage(), logon);
  }
}
