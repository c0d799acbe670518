package io.sluice.standin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** A refusal, which the Domino stand-in answers with its status and an error body. */
final class DominoError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final int errorId;
  private final @Nullable String details;

  DominoError(int status, String message) {
    this(status, 0, message, null);
  }

  DominoError(int status, int errorId, String message, @Nullable String details) {
    super(message, null, false, false);
    this.status = status;
    this.errorId = errorId;
    this.details = details;
  }

  static DominoError noDocument(String unid) {
    return new DominoError(404, 1029, "There is no accessible document with this UNID", unid);
  }

  static DominoError noUrl() {
    return new DominoError(404, "This is not a URL of the API");
  }

  int status() {
    return status;
  }

  ObjectNode json() {
    ObjectNode json =
        DominoJson.object()
            .put("status", status)
            .put("message", getMessage())
            .put("errorId", errorId);
    return details == null ? json : json.put("details", details);
  }
}
