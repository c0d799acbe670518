package io.sluice.run;

import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFileEndpoint;

/** Knows what a consumer of files does with one that it has taken. */
public final class FileSources {
  private FileSources() {}

  /** By default a local file is moved to {@code .camel}, but a remote one is left where it is. */
  public static boolean removes(GenericFileEndpoint<?> files) {
    return !files.isNoop()
        && (files instanceof FileEndpoint
            || files.isDelete()
            || files.getMove() != null
            || files.getDoneFileName() != null
            || files.getProcessStrategy() != null);
  }

  /** Whether it passes over a file that is still there, at least until it is started again. */
  public static boolean remembers(GenericFileEndpoint<?> files) {
    return Boolean.TRUE.equals(files.isIdempotent())
        || (files.isNoop() && !files.getEndpointUri().contains("idempotent=false"));
  }

  /** Camel would remember all files of a poll at once, and pass over them after a crash. */
  public static void rememberOnlyWhenTaken(GenericFileEndpoint<?> files) {
    files.setIdempotentEager(false);
  }
}
