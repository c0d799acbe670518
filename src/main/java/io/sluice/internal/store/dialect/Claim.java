package io.sluice.internal.store.dialect;

/**
 * A lock in the database that gives one session the right to some work. It ends when its holder
 * dies.
 */
public interface Claim extends AutoCloseable {
  @Override
  void close();
}
