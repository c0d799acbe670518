package io.sluice.internal.store.failure;

/** How far a failure reaches, in rising order from one record to all of them. */
public enum FailureScope {
  /** The values of one record are at fault. */
  RECORD,
  /**
   * The database gives no clear reason, or objects to a type. That is the record's fault if its
   * values bring their own types, but not if the columns are declared.
   */
  UNCLEAR,
  /** HTTP 500, which a server may give for one request or for all. */
  SERVER_ERROR,
  /** The address or the statement is wrong. A record is at fault only if its values made that. */
  ADDRESS,
  /**
   * Something that every record needs is missing, forbidden or broken, until someone repairs it.
   */
  SETUP,
  /** Something that every record needs is unavailable for a time. */
  OUTAGE;

  /** Whether every record would fail alike, even one that brings its own types. */
  public boolean concernsAllRecords() {
    return compareTo(ADDRESS) >= 0;
  }
}
