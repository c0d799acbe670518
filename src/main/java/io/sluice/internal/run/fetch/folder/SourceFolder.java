package io.sluice.internal.run.fetch.folder;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/**
 * An open connection to the folder of a {@code file.from}. Paths start from that folder and have
 * slashes. Only {@link #close} may be called from another thread.
 */
public interface SourceFolder extends Closeable {
  enum Type {
    FILE,
    FOLDER,
    /** A link, a pipe or a device. */
    OTHER
  }

  /** What a folder has. The name is as the server gives it, and may be anything. */
  record Item(String name, Type type, long size, Instant modified) {}

  /** The folder is empty for the source's own, and else ends in a slash. */
  List<Item> list(String folder) throws IOException;

  /** It may end early without a failure, so the caller counts the bytes. */
  void copy(String path, OutputStream out) throws IOException;

  /** Empty if there is no such file. Here and in a move, a path may be absolute. */
  OptionalLong sizeOf(String path) throws IOException;

  void delete(String path) throws IOException;

  /** Creates the target's folder, and fails if the target exists. */
  void move(String path, String target) throws IOException;

  /** Copies a file if a move would part it from a sender that has it open. Says whether it has. */
  default boolean copyIfOnOtherFileSystem(String path, String target) throws IOException {
    return false;
  }

  /** False also if there is no way to know. */
  default boolean isBeingWritten(String path) {
    return false;
  }

  /** Whether it has stopped answering, and can only be closed. */
  default boolean hasHung() {
    return false;
  }

  @Override
  void close();
}
