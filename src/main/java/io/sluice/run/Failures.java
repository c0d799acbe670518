package io.sluice.run;

import io.sluice.process.Secrets;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import org.apache.camel.CamelExchangeException;
import org.apache.camel.RuntimeCamelException;

/** What went wrong, for people. */
public final class Failures {
  private Failures() {}

  /** The failure without the wrappers that Camel and unchecked I/O put around it. */
  static Throwable unwrap(Throwable failure) {
    Throwable inner = failure;
    while (inner.getCause() != null
        && (inner instanceof RuntimeCamelException
            || inner instanceof CamelExchangeException
            || inner instanceof UncheckedIOException)) {
      inner = inner.getCause();
    }
    return inner;
  }

  /** Whether it comes from the surroundings, so that a stack trace would tell nothing. */
  static boolean isExpected(Throwable failure) {
    return failure instanceof StoreException
        || failure instanceof IOException
        || failure instanceof RunException;
  }

  public static String reasonOf(Throwable failure) {
    Throwable inner = unwrap(failure);
    if (inner instanceof FileSystemException fault && fault.getReason() == null) {
      String kind = fault.getClass().getSimpleName().replace("Exception", "");
      return fault.getMessage() + ": " + kind.replaceAll("(?<=.)(\\p{Upper})", " $1");
    }
    return Secrets.mask(
        isExpected(inner) ? Objects.toString(inner.getMessage()) : inner.toString());
  }
}
