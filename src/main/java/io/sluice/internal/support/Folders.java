package io.sluice.internal.support;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file that is on the disk can still lose its name in a power cut, until its folder is too. */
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
