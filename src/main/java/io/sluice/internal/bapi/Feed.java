package io.sluice.internal.bapi;

import java.util.List;

/** Events in chunks that are bounded in number and in size, with their calls made. */
interface Feed extends AutoCloseable {
  /**
   * The next chunk, which is empty only at the end. Only the earlier versions of an event share a
   * key in it.
   */
  List<Event> next();

  @Override
  default void close() {}
}
