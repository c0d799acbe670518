package io.sluice.standin;

import io.sluice.internal.standin.StandInSupport;

/** What can go wrong with a request to the Domino stand-in. */
public enum DominoFault {
  NONE,
  /** HTTP 500. The call is not carried out, as with all faults up to {@link #LOSE}. */
  ERROR,
  /** A proxy answers 503 with a page. */
  UNAVAILABLE,
  /** HTTP 403. */
  FORBIDDEN,
  /** HTTP 401, whatever the token or password. */
  UNAUTHORIZED,
  /** HTTP 404 with error 1112: the scope is unknown. */
  NO_SCOPE,
  /** HTTP 404 with error 0: the URL is unknown. */
  NO_URL,
  /** A proxy answers 200 with its sign-in page. */
  HTML,
  /** The connection is dropped. */
  LOSE,
  /** The call is carried out, and the connection dropped. */
  DROP,
  /** The call is carried out, and a gateway answers 504. */
  GATEWAY,
  /** The call is carried out, and no answer comes until a fault is switched. */
  HANG,
  /** The connection is dropped after half of the reply. */
  CUT,
  /** Half of the reply comes, and no more until a fault is switched. */
  STALL,
  /** The reply ends in good order after half of it, so an array is left open. */
  UNCLOSED,
  /** An array ends with an error after half of its elements. */
  ERROR_ELEMENT,
  /** An array is closed after half of its elements, with no sign that some are missing. */
  SHORT;

  /** Refuses an unknown name. */
  public static DominoFault named(String name) {
    return StandInSupport.named("fault", name, values());
  }

  boolean halves() {
    return compareTo(CUT) >= 0;
  }
}
