package io.sluice.internal.sync.definition;

import java.util.Set;

/** The codes of the errors that a sync finds, besides those of columns and rules. */
public final class SyncErrorCodes {
  public static final String CONFLICT = "CONFLICT";
  public static final String BAD_ATTACHMENT = "BAD_ATTACHMENT";
  public static final String UNEVEN_LISTS = "UNEVEN_LISTS";
  public static final String DOCUMENT_TOO_LARGE = "DOCUMENT_TOO_LARGE";
  public static final String REPLICATION_CONFLICT = "REPLICATION_CONFLICT";
  public static final String REFUSED_BY_DOMINO = "REFUSED_BY_DOMINO";
  public static final String POSSIBLE_DUPLICATE = "POSSIBLE_DUPLICATE";
  public static final String DUPLICATE_KEY = "DUPLICATE_KEY";
  public static final String REFUSED_BY_DATABASE = "REFUSED_BY_DATABASE";

  /** The codes that no other kind has, and that are therefore free for a rule elsewhere. */
  public static final Set<String> OWN_CODES =
      Set.of(
          CONFLICT,
          BAD_ATTACHMENT,
          UNEVEN_LISTS,
          DOCUMENT_TOO_LARGE,
          REPLICATION_CONFLICT,
          POSSIBLE_DUPLICATE,
          REFUSED_BY_DOMINO);

  private SyncErrorCodes() {}
}
