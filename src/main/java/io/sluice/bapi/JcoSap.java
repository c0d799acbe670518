package io.sluice.bapi;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Calls functions through JCo. A call and its commit share one context, on the caller's thread. */
final class JcoSap implements Sap {
  private static final Request COMMIT =
      Request.of("BAPI_TRANSACTION_COMMIT", List.of("WAIT"), List.of("X"));
  private static final String ROLLBACK = "BAPI_TRANSACTION_ROLLBACK";

  private final Destination.Jco target;
  private final Path lib;

  JcoSap(Destination.Jco target, Path lib) {
    this.target = target;
    this.lib = lib;
  }

  @Override
  public Outcome post(Request request, Intent intent) throws NotSentException {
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

  /** Throws only as long as nothing has run. */
  private Outcome post(JcoObject destination, Request request, Intent intent) throws JcoException {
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
      return Outcome.refused("it was not sent, since " + misfit.get());
    }
    Outcome outcome = execute(function, destination);
    if (commit == null || outcome.status() == CallStatus.UNKNOWN) {
      return outcome;
    }
    return outcome.status() == CallStatus.POSTED
        ? commit(commit, destination, outcome)
        : rollBack(destination, outcome);
  }

  private static Outcome execute(JcoFunction function, JcoObject destination) {
    try {
      function.execute(destination);
      return Outcome.of(function.returned(), function.exports());
    } catch (JcoException e) {
      return e.isRaised()
          ? Outcome.refused("the function raised an exception: " + e.getMessage())
          : Outcome.unknown(String.valueOf(e.getMessage()));
    }
  }

  private static Outcome commit(JcoFunction commit, JcoObject destination, Outcome call) {
    try {
      commit.fill(COMMIT);
      commit.execute(destination);
      Outcome outcome = Outcome.of(commit.returned(), Map.of());
      return outcome.status() == CallStatus.POSTED
          ? call
          : Outcome.refused("the commit failed: " + outcome.response());
    } catch (JcoException e) {
      return Outcome.unknown("the commit was not answered: " + e.getMessage());
    }
  }

  private static Outcome rollBack(JcoObject destination, Outcome refusal) {
    try {
      JcoFunction.of(destination, ROLLBACK).execute(destination);
    } catch (JcoException e) {
      // The end of the context discards the work as well.
    }
    return refusal;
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
      JcoFunction.of(destination, Request.PING.function()).execute(destination);
    } catch (JcoException e) {
      throw notSent(e);
    }
  }

  @Override
  public String ask(Request request, String parameter) throws NotSentException {
    try {
      JcoObject destination = JcoLibrary.in(lib).destination(target);
      JcoFunction function = JcoFunction.of(destination, request.function());
      boolean answered =
          function.fill(request).isEmpty()
              && execute(function, destination).status() == CallStatus.POSTED;
      return answered ? function.valueOf(parameter) : "";
    } catch (JcoException e) {
      throw notSent(e);
    }
  }

  private NotSentException notSent(JcoException cause) {
    boolean logon = cause.isFailedLogon();
    String what =
        logon ? "the logon failed at the destination " : "JCo cannot call the destination ";
    return new NotSentException(what + target + ": " + cause.getMessage(), logon);
  }
}
