package io.sluice.internal.format.io;

import java.io.Closeable;
import java.io.IOException;

/** Passes a resource to a new owner without leaking it. */
public final class Resources {
  private Resources() {}

  /** Makes the object that will close the resource. */
  public interface Owner<T> {
    T make() throws IOException;
  }

  /** The new owner; if making it fails, the resource is closed. */
  public static <T> T handOver(Closeable resource, Owner<T> owner) throws IOException {
    try {
      return owner.make();
    } catch (IOException | RuntimeException e) {
      try {
        resource.close();
      } catch (IOException | RuntimeException closing) {
        if (!closing.equals(e)) {
          e.addSuppressed(closing);
        }
      }
      throw e;
    }
  }
}
