package io.sluice.internal.sync;

import java.util.Set;

/** The codes of the errors that a sync finds, besides those of columns and rules. */
final class SyncErrorCodes {
  static final String CONFLICT = "CONFLICT";
  static final String BAD_ATTACHMENT = "BAD_ATTACHMENT";
  static final String UNEVEN_LISTS = "UNEVEN_LISTS";
  static final String DOCUMENT_TOO_LARGE = "DOCUMENT_TOO_LARGE";
  static final String REPLICATION_CONFLICT = "REPLICATION_CONFLICT";
  static final String REFUSED_BY_DOMINO = "REFUSED_BY_DOMINO";
  static final String DUPLICATE_KEY = "DUPLICATE_KEY";
  static final String REFUSED_BY_DATABASE = "REFUSED_BY_DATABASE";

  /** The codes that no other kind has, and that are therefore free for a rule elsewhere. */
  static final Set<String> OWN_CODES =
      Set.of(
          CONFLICT,
          BAD_ATTACHMENT,
          UNEVEN_LISTS,
          DOCUMENT_TOO_LARGE,
          REPLICATION_CONFLICT,
          REFUSED_BY_DOMINO);

  private SyncErrorCodes() {}
}
