package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.failure.FailureScope;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A call that Domino has refused, or has not answered in full. */
public final class DominoException extends UncheckedIOException {
  private static final long serialVersionUID = 1L;
  private static final int NO_DOCUMENT = 1029;
  private static final int NO_SCOPE = 1112;

  /** An error id that Sluice assigns itself. Domino has no negative ones. */
  private static final int WRONG_FILE = -1;

  private static final int MAX_REASON_LENGTH = 300;

  private final int status;
  private final int errorId;
  private final FailureScope scope;

  /** The failure of a call whose reply never came, or cannot be read. */
  public DominoException(String message) {
    this(message, 0, 0, FailureScope.OUTAGE);
  }

  private DominoException(String message, int status, int errorId, FailureScope scope) {
    super(message, new IOException(message));
    this.status = status;
    this.errorId = errorId;
    this.scope = scope;
  }

  /** The failure that an error reply reports, or an error element within a successful reply. */
  static DominoException of(String call, int status, JsonNode error) {
    String reason = error.path("message").asText("").replaceAll("\\s+", " ");
    String shown =
        reason.length() > MAX_REASON_LENGTH ? reason.substring(0, MAX_REASON_LENGTH) + "…" : reason;
    return new DominoException(
        "Domino answered %s with status %d%s"
            .formatted(call, status, shown.isEmpty() ? "" : ": " + shown),
        status,
        error.path("errorId").asInt(),
        FailureClassifier.scopeOfHttpItem(status, !error.isEmpty()));
  }

  static DominoException ofElement(String call, JsonNode error) {
    return of(call, error.path("status").asInt(error.path("statusCode").asInt()), error);
  }

  /** The failure of a download that ended normally, but whose content is not the file. */
  public static DominoException ofWrongFile(String message) {
    return new DominoException(message, 0, WRONG_FILE, FailureScope.SERVER_ERROR);
  }

  /** A copy whose message names the document, for a call that was about several. */
  DominoException about(String unid) {
    return new DominoException(
        getMessage() + " (the document " + unid + ")", status, errorId, scope);
  }

  public boolean isWrongFile() {
    return errorId == WRONG_FILE;
  }

  /** Whether this is an error of the server that other documents may not run into. */
  public boolean mayConcernOneDocument() {
    return scope == FailureScope.SERVER_ERROR;
  }

  public int status() {
    return status;
  }

  /**
   * Whether the document does not exist. The error id matters, since an unknown scope or address
   * has status 404 too, and must not be taken for a deletion.
   */
  public boolean isMissingDocument() {
    return status == 404 && errorId == NO_DOCUMENT;
  }

  /** Whether a download may have failed because of its document or its file name. */
  public boolean isAboutOneFile() {
    return status == 400 || (status == 404 && errorId != NO_SCOPE);
  }

  /** Whether the request is at fault, so that nothing was done and repeating it would not help. */
  public boolean isRefusal() {
    return scope == FailureScope.RECORD;
  }
}
