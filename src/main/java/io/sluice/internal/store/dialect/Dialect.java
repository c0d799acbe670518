package io.sluice.internal.store.dialect;

import java.util.Optional;

/**
 * All that Sluice needs to know of a database that has target tables. The defaults are standard
 * SQL, so a vendor's class overrides only where its database differs. Implementations are
 * immutable.
 *
 * <p>The database that keeps Sluice's own tables needs more, which is in {@link StoreDialect}.
 */
public interface Dialect extends QueryDialect, WriteDialect, SchemaDialect, ParameterDialect {
  ChangeTriggers changeTriggers();

  /** Without them, each run of a bapi process reads the key of every event. */
  default Optional<KeyTriggers> keyTriggers() {
    return Optional.empty();
  }
}
