package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.calls.CallOutcome;

/** A way to call functions. It never repeats a request by itself. */
public interface SapClient {
  /** A call that is about to be made. */
  interface Intent {
    long number();

    String eventKey();

    /** To be called at the last moment at which nothing has been sent, if that comes. */
    void record();
  }

  CallOutcome post(SapRequest request, Intent intent) throws NotSentException;

  /** Returns only if SAP answers {@code RFC_PING}. */
  void ping() throws NotSentException;

  /** The value that a reading function gives for a parameter, or an empty one if it fails. */
  String ask(SapRequest request, String parameter) throws NotSentException;
}
