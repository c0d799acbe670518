package io.sluice.internal.console.http;

import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.operate.control.UnfinishedException;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.process.ConfigurationException;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a request with an HTTP status, and a message that gives the reason. */
public final class HttpStatusException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(HttpStatusException.class);

  private final int status;

  public HttpStatusException(int status, String message) {
    super(message);
    this.status = status;
  }

  /** Maps any failure to a status, and to a message that an account with that scope may see. */
  public static HttpStatusException of(Exception failure, AccessScope scope) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof HttpStatusException refusal) {
        return refusal;
      }
    }
    Redaction redaction = new Redaction(scope);
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof RefusedException) {
      return new HttpStatusException(400, redaction.withoutQuotation(message));
    } else if (failure instanceof ConfigurationException) {
      return new HttpStatusException(400, scope.isAll() ? message : AccessScope.HIDDEN_REASON);
    } else if (failure instanceof UnfinishedException || failure instanceof RunException) {
      String lead = scope.isAll() ? "" : "That has not been finished: ";
      return new HttpStatusException(409, lead + redaction.ofFailure(message));
    } else if (failure instanceof UnreadableFileException) {
      return new HttpStatusException(400, "The file cannot be read: " + message);
    } else if (failure instanceof StoreException) {
      return new HttpStatusException(503, "The database failed: " + redaction.ofFailure(message));
    } else if (failure instanceof IOException || failure instanceof UncheckedIOException) {
      return new HttpStatusException(500, redaction.ofFailure(Failures.reasonOf(failure)));
    }
    LOG.error("The console has had an internal error", failure);
    return new HttpStatusException(500, "Sluice has had an internal error. Its log says where.");
  }

  /** Looks up what a path names, and turns a refusal into the status 404. */
  public static <T> T unlessMissing(Supplier<T> lookup) {
    try {
      return lookup.get();
    } catch (RefusedException missing) {
      throw new HttpStatusException(404, String.valueOf(missing.getMessage()));
    }
  }

  public int status() {
    return status;
  }

  public String reason() {
    return Secrets.mask(String.valueOf(getMessage()));
  }
}
