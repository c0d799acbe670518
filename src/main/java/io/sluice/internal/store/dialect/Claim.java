package io.sluice.internal.store.dialect;

/** The sole right to some work. The database ends it when its holder dies. */
public interface Claim extends AutoCloseable {
  @Override
  void close();
}
