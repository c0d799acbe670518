package io.sluice.internal.support;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Forces a folder's entries to the disk. Until then, a power cut can lose a new file even if its
 * content is written.
 */
public final class Folders {
  private Folders() {}

  public static void sync(Path folder) {
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    } catch (IOException unsupported) {
      // Windows cannot open a folder, and keeps its entries safe by itself.
    }
  }
}
