package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.store.failure.FailureScope;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A call that Domino has refused, or has not answered in full. */
public final class DominoException extends UncheckedIOException {
  private static final long serialVersionUID = 1L;
  private static final int NO_DOCUMENT = 1029;
  private static final int NO_SCOPE = 1112;

  /** An error id of Sluice's own, since Domino has none below 0. */
  private static final int WRONG_FILE = -1;

  private static final int LONGEST_REASON = 300;

  private final int status;
  private final int errorId;
  private final FailureScope scope;

  /** For a reply that never came, or that cannot be read. */
  public DominoException(String message) {
    this(message, 0, 0, FailureScope.OUTAGE);
  }

  private DominoException(String message, int status, int errorId, FailureScope scope) {
    super(message, new IOException(message));
    this.status = status;
    this.errorId = errorId;
    this.scope = scope;
  }

  /** For an error reply, or an error among the elements of a sound one. */
  static DominoException of(String call, int status, JsonNode error) {
    String reason = error.path("message").asText("").replaceAll("\\s+", " ");
    String shown =
        reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "…" : reason;
    return new DominoException(
        "Domino answered %s with status %d%s"
            .formatted(call, status, shown.isEmpty() ? "" : ": " + shown),
        status,
        error.path("errorId").asInt(),
        FailureScope.ofHttpItem(status, !error.isEmpty()));
  }

  static DominoException ofElement(String call, JsonNode error) {
    return of(call, error.path("status").asInt(error.path("statusCode").asInt()), error);
  }

  /** For a download that has ended in good order, and is not the file. */
  public static DominoException ofWrongFile(String message) {
    return new DominoException(message, 0, WRONG_FILE, FailureScope.SERVER_ERROR);
  }

  /** The same, for a call that was about several documents. */
  DominoException about(String unid) {
    return new DominoException(
        getMessage() + " (the document " + unid + ")", status, errorId, scope);
  }

  public boolean isWrongFile() {
    return errorId == WRONG_FILE;
  }

  /** Whether the server has failed, and may yet do well with other documents. */
  public boolean mayConcernOneDocument() {
    return scope == FailureScope.SERVER_ERROR;
  }

  public int status() {
    return status;
  }

  /** A missing scope or address has the same status, and must never pass for a deletion. */
  public boolean isMissingDocument() {
    return status == 404 && errorId == NO_DOCUMENT;
  }

  /** Whether a download may have failed for the sake of its document or its name. */
  public boolean isAboutOneFile() {
    return status == 400 || (status == 404 && errorId != NO_SCOPE);
  }

  /** Whether the request is at fault, so that nothing was done and repeating it would not help. */
  public boolean isRefusal() {
    return scope == FailureScope.RECORD;
  }
}
