package io.sluice.internal.console;

import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.operate.UnfinishedException;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.state.Failures;
import io.sluice.process.ConfigurationException;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request is turned down with a status of HTTP, for a reason that the message gives. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(Refusal.class);

  private final int status;

  Refusal(int status, String message) {
    super(message);
    this.status = status;
  }

  /** What to tell the caller of any failure. */
  static Refusal of(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Refusal refusal) {
        return refusal;
      }
    }
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof RefusedException || failure instanceof ConfigurationException) {
      return new Refusal(400, message);
    } else if (failure instanceof UnfinishedException) {
      return new Refusal(409, message);
    } else if (failure instanceof UnreadableFileException) {
      return new Refusal(400, "The file cannot be read: " + message);
    } else if (failure instanceof StoreException) {
      return new Refusal(503, "The database failed: " + message);
    } else if (failure instanceof IOException || failure instanceof UncheckedIOException) {
      return new Refusal(500, Failures.reasonOf(failure));
    }
    LOG.error("The console has met a fault of its own", failure);
    return new Refusal(500, "Sluice has met a fault of its own. Its log says where.");
  }

  /** Looks up what a path names, and takes an operation's refusal to mean that there is none. */
  static <T> T unlessMissing(Supplier<T> lookup) {
    try {
      return lookup.get();
    } catch (RefusedException missing) {
      throw new Refusal(404, String.valueOf(missing.getMessage()));
    }
  }

  int status() {
    return status;
  }

  String reason() {
    return Secrets.mask(String.valueOf(getMessage()));
  }
}
