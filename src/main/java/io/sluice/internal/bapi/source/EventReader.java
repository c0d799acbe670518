package io.sluice.internal.bapi.source;

import io.sluice.internal.bapi.events.BusinessEvent;
import java.util.List;

/** Events in chunks that are bounded in number and in size, with their calls made. */
public interface EventReader extends AutoCloseable {
  /**
   * The next chunk, which is empty only at the end. Only the earlier versions of an event share a
   * key in it.
   */
  List<BusinessEvent> next();

  @Override
  default void close() {}
}
