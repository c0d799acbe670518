package io.sluice.internal.run.camel;

import java.util.Comparator;
import java.util.Optional;
import org.apache.camel.Endpoint;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;

/** Knows what a consumer of files does with one that it has taken. */
public final class FileSources {
  public static final String INSTEAD_OF_STRANDING =
      "Remove it; readLock=fileLock keeps other consumers off a file";

  /** Bounds the memory of a service. A single pass has no bound, or it might never end. */
  private static final int REMEMBERED_BY_A_SERVICE = 100_000;

  private FileSources() {}

  /** By default a local file is moved to {@code .camel}, but a remote one is left where it is. */
  public static boolean removes(GenericFileEndpoint<?> files) {
    return !files.isNoop()
        && (files instanceof FileEndpoint
            || files.isDelete()
            || files.getMove() != null
            || hasOwnDoneFile(files)
            || files.getProcessStrategy() != null);
  }

  /** One done file for a whole folder may come again, and the old files with it. */
  private static boolean hasOwnDoneFile(GenericFileEndpoint<?> files) {
    return files.getDoneFileName() != null && files.getDoneFileName().contains("{file:");
  }

  /** The option of a consumer, if any, that hides a file before it is taken, and so for good. */
  public static Optional<String> strandingOption(Endpoint endpoint) {
    if (endpoint instanceof GenericFileEndpoint<?> files) {
      if (files.getPreMove() != null) {
        return Optional.of("preMove");
      } else if (String.valueOf(files.getReadLock()).startsWith("idempotent")) {
        return Optional.of("readLock=idempotent");
      }
    }
    return strandingOption(endpoint.getEndpointUri());
  }

  /** As far as a URI shows it. */
  public static Optional<String> strandingOption(String uri) {
    EndpointUri options = new EndpointUri(uri);
    return options.sets("preMove")
        ? Optional.of("preMove")
        : options
            .option("readLock")
            .filter(lock -> lock.startsWith("idempotent"))
            .map(any -> "readLock=idempotent");
  }

  /** Whether it passes over a file that is still there, at least until it is started again. */
  public static boolean remembers(GenericFileEndpoint<?> files) {
    return Boolean.TRUE.equals(files.isIdempotent())
        || (files.isNoop() && !new EndpointUri(files.getEndpointUri()).sets("idempotent", "false"));
  }

  /** Camel would remember all files of a poll at once, and pass over them after a crash. */
  public static void rememberOnlyWhenTaken(GenericFileEndpoint<?> files) {
    files.setIdempotentEager(false);
  }

  /** Camel remembers 1,000 files, and would take those of a larger folder over and over. */
  public static void rememberMany(GenericFileEndpoint<?> files, boolean steady) {
    if (!removes(files) && remembers(files) && files.getIdempotentRepository() == null) {
      files.setIdempotentRepository(
          MemoryIdempotentRepository.memoryIdempotentRepository(
              steady ? REMEMBERED_BY_A_SERVICE : Integer.MAX_VALUE));
    }
  }

  /** Camel would take files as the folder lists them, and know one that has grown by its name. */
  public static <T> void takeEachVersionInOrder(GenericFileEndpoint<T> files) {
    if (files.getSorter() == null && files.getSortBy() == null && !files.isShuffle()) {
      files.setSorter(
          Comparator.<GenericFile<T>>comparingLong(GenericFile::getLastModified)
              .thenComparing(GenericFile::getFileName));
    }
    if (remembers(files)
        && files.getIdempotentRepository() == null
        && files.getIdempotentKey() == null) {
      files.setIdempotentKey("${file:absolute.path} ${file:size} ${file:modified}");
    }
  }
}
