package io.sluice.internal.run.camel;

import io.sluice.internal.run.host.PersistenceUnits;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The databases in whose transaction some steps run.
 *
 * @param own Sluice's data source
 * @param further those that the steps name
 * @param writesFurther whether they write to any of those
 * @param writesSeveral whether they write to more than one of those. No transaction can, so each
 *     record needs its own
 * @param units the host's persistence units on Sluice's data source
 */
public record StepDatabases(
    DataSource own,
    Set<NamedDataSource> further,
    boolean writesFurther,
    boolean writesSeveral,
    PersistenceUnits units) {

  public StepDatabases {
    further = Set.copyOf(further);
  }

  /** Whether a further database is among them. Null stands for Sluice's own. */
  public boolean include(@Nullable String database) {
    return database == null || further.stream().anyMatch(it -> it.name().equals(database));
  }

  public boolean areSeveral() {
    return !further.isEmpty();
  }
}
