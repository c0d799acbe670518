package io.sluice.internal.packaging.consumer;

import io.sluice.internal.run.engine.WorkSource;

/** The consumer under an interface's {@code from}. */
public interface InterfaceConsumer extends WorkSource {

  /** Whether the two would take turns at the same messages, so that each recorded them again. */
  default boolean competesWith(InterfaceConsumer other) {
    return false;
  }

  /** Called once the context has started. */
  void start();

  /** Called before the context stops. */
  default void stop() throws InterruptedException {}
}
