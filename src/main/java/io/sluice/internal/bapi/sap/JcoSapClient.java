package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.definition.CallDestination;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls functions through JCo. A call and its commit share one context, on the caller's thread. */
public final class JcoSapClient implements SapClient {
  private static final SapRequest COMMIT =
      SapRequest.of("BAPI_TRANSACTION_COMMIT", List.of("WAIT"), List.of("X"));
  private static final String ROLLBACK = "BAPI_TRANSACTION_ROLLBACK";

  private final CallDestination.Jco target;
  private final Path lib;

  public JcoSapClient(CallDestination.Jco target, Path lib) {
    this.target = target;
    this.lib = lib;
  }

  @Override
  public CallOutcome post(SapRequest request, Intent intent) throws NotSentException {
    JcoLibrary library = JcoLibrary.in(lib);
    try {
      JcoObject destination = library.destination(target);
      JcoObject context = library.type("JCoContext");
      context.call("begin", destination);
      try {
        return post(destination, request, intent);
      } finally {
        end(context, destination);
      }
    } catch (JcoException e) {
      throw notSent(e);
    }
  }

  /** Throws only if nothing has run, or nothing is left of it. */
  private CallOutcome post(JcoObject destination, SapRequest request, Intent intent)
      throws JcoException, NotSentException {
    // Descriptions of functions are cached, so only this shows that SAP is there.
    destination.call("ping");
    JcoFunction function = JcoFunction.of(destination, request.function());
    JcoFunction commit = target.commits() ? JcoFunction.of(destination, COMMIT.function()) : null;
    if (!function.hasReturn()) {
      throw new JcoException(
          request.function() + " has no RETURN, so no answer would show success");
    }
    Optional<String> misfit = function.fill(request);
    intent.record();
    if (misfit.isPresent()) {
      return CallOutcome.refused("it was not sent, since " + misfit.get());
    }
    return execute(function, request, commit, destination);
  }

  /** Without a commit to follow, the function's work cannot be rolled back. */
  private CallOutcome execute(
      JcoFunction function, SapRequest request, @Nullable JcoFunction commit, JcoObject destination)
      throws NotSentException {
    try {
      function.execute(destination);
      List<Map<String, String>> returned = function.returned();
      Map<String, String> exports = request.withoutEchoes(function.outputs());
      CallOutcome said = CallOutcome.ofReturn(returned, exports);
      if (commit != null && said.status() == CallStatus.POSTED) {
        return commit(commit, destination, said);
      }
      return commit != null && rollBack(destination) ? said : CallOutcome.of(returned, exports);
    } catch (JcoException e) {
      requireRun(request, e);
      if (!e.isRaised()) {
        return CallOutcome.unknown(String.valueOf(e.getMessage()));
      }
      if (commit != null) {
        rollBack(destination);
      }
      return CallOutcome.refused("the function raised an exception: " + e.getMessage());
    }
  }

  private void requireRun(SapRequest request, JcoException failure) throws NotSentException {
    if (failure.denies(request.function())) {
      throw SapDenials.of(request.function(), String.valueOf(failure.getMessage()));
    } else if (failure.isFailedLogon()) {
      throw notSent(failure);
    }
  }

  private static CallOutcome commit(JcoFunction commit, JcoObject destination, CallOutcome call)
      throws NotSentException {
    try {
      commit.fill(COMMIT);
      commit.execute(destination);
      CallOutcome outcome = CallOutcome.ofReturn(commit.returned(), Map.of());
      return outcome.status() == CallStatus.POSTED
          ? call
          : CallOutcome.refused("the commit failed: " + outcome.response());
    } catch (JcoException e) {
      if (e.denies(COMMIT.function())) {
        // The end of the context discards the work, should the rollback be denied too.
        rollBack(destination);
        throw SapDenials.of(COMMIT.function(), String.valueOf(e.getMessage()));
      }
      return CallOutcome.unknown("the commit was not answered: " + e.getMessage());
    }
  }

  /** Tells whether SAP has answered. */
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
      // The outcome stands, and must not be taken for a call that never ran.
    }
  }

  @Override
  public void ping() throws NotSentException {
    try {
      JcoObject destination = JcoLibrary.in(lib).destination(target);
      JcoFunction.of(destination, SapRequest.PING.function()).execute(destination);
    } catch (JcoException e) {
      // A user may lack the right to ping, and the denial shows as well that SAP is there.
      if (!e.denies(SapRequest.PING.function())) {
        throw notSent(e);
      }
    }
  }

  @Override
  public String ask(SapRequest request, String parameter) throws NotSentException {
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
      return CallOutcome.ofReturn(function.returned(), Map.of()).status() == CallStatus.POSTED;
    } catch (JcoException e) {
      requireRun(request, e);
      return false;
    }
  }

  private NotSentException notSent(JcoException cause) {
    boolean logon = cause.isFailedLogon();
    String what =
        logon ? "the logon failed at the destination " : "JCo cannot call the destination ";
    return new NotSentException(what + target + ": " + cause.getMessage(), logon);
  }
}
