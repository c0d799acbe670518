package io.sluice.internal.store.table;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.store.StoreException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@link TargetSchema} of each database, which is read when it is first asked for. */
public final class TargetSchemas {
  private final Session session;
  private final Function<@Nullable String, List<TableSpec>> declared;
  private final Map<Optional<String>, TargetSchema> byDatabase = new LinkedHashMap<>();
  private final Map<String, StoreException> away = new LinkedHashMap<>();

  /**
   * For one session.
   *
   * @param declared gives the declared tables of a further database, or for null of Sluice's own
   */
  public TargetSchemas(Session session, Function<@Nullable String, List<TableSpec>> declared) {
    this.session = session;
    this.declared = declared;
  }

  public TargetSchema of(@Nullable String database) {
    StoreException known = away.get(database);
    if (known != null) {
      // Each further try could take as long as the driver's time-out.
      throw known;
    }
    try {
      return byDatabase.computeIfAbsent(
          Optional.ofNullable(database),
          any -> new TargetSchema(session, database, declared.apply(database)));
    } catch (StoreException e) {
      if (database != null && FailureClassifier.scopeOf(e) == FailureScope.OUTAGE) {
        away.put(database, e);
      }
      throw e;
    }
  }

  /** The further database for whose outage {@link #of} has thrown this failure, if it has. */
  public Optional<String> awayIn(StoreException failure) {
    return away.keySet().stream().filter(name -> failure.equals(away.get(name))).findFirst();
  }

  /** Those that have been asked for. */
  public List<TargetSchema> all() {
    return List.copyOf(byDatabase.values());
  }

  /**
   * Creates empty temporary tables in place of the missing ones, so that SQL can be tried without
   * changing anything.
   *
   * @return to be closed, which undoes everything done since
   */
  public TrialTables createTrialTables() {
    return new TrialTables(session, all().stream().map(TargetSchema::missingTables).toList());
  }
}
