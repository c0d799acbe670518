package io.sluice.internal.run.transacted;

import io.sluice.internal.run.host.HostScope;
import io.sluice.internal.run.host.PersistenceUnits;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.commit.HostDatabase;
import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.process.ConfigurationException;
import io.sluice.store.StoreException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Finds how a route's writes to a database of the host, other than Sluice's, are to commit. */
public record HostPlanner(
    RouteDefinition route, String id, CamelContext context, Database database) {
  private static final Set<Integer> JOINING =
      Set.of(
          TransactionDefinition.PROPAGATION_REQUIRED,
          TransactionDefinition.PROPAGATION_NESTED,
          TransactionDefinition.PROPAGATION_MANDATORY,
          TransactionDefinition.PROPAGATION_SUPPORTS);

  /** Null if it has no transaction there. Throws if they could not commit exactly once. */
  public HostTransaction.@Nullable Plan plan() {
    Optional<TransactedDefinition> first = firstStep();
    TransactionTemplate template =
        templateOnOtherSource()
            .or(
                () ->
                    PersistenceUnits.namedManager(context)
                        .filter(it -> otherSourceOf(it).isPresent())
                        .map(TransactionTemplate::new))
            .orElse(null);
    if (template == null || template.isReadOnly()) {
      return null;
    } else if (first.isEmpty()) {
      // Each write would commit at once, stay if its record is held, and double in a retry.
      throw refusal(
          "the application's database is not the one with Sluice's tables, so a held record would leave its writes there. Add transacted() as its first step.");
    } else if (TransactedSteps.templateOf(first.get(), context)
        .map(TransactionTemplate::getTransactionManager)
        .flatMap(PersistenceUnits::dataSourceOf)
        .equals(Optional.of(database.dataSource()))) {
      throw refusal(
          "its transaction is on Sluice's data source, so a held record would leave its writes in the application's database. Give its transacted() a policy with the application's transaction manager.");
    } else if (!JOINING.contains(template.getPropagationBehavior())) {
      throw refusal(
          "its transaction would commit apart from Sluice's, so a crash could double its writes. Give its transacted() a policy with PROPAGATION_REQUIRED.");
    }
    try {
      return planOf(template);
    } catch (StoreException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  /** For a receiver, which may do without: null unless it would join a transaction there. */
  public HostTransaction.@Nullable Plan planIfJoining() {
    return templateOnOtherSource()
        .filter(it -> !it.isReadOnly() && JOINING.contains(it.getPropagationBehavior()))
        .map(this::planOf)
        .orElse(null);
  }

  private Optional<TransactedDefinition> firstStep() {
    return route.getOutputs().stream()
        .filter(TransactedDefinition.class::isInstance)
        .map(TransactedDefinition.class::cast)
        .findFirst();
  }

  private Optional<TransactionTemplate> templateOnOtherSource() {
    return firstStep()
        .flatMap(step -> TransactedSteps.templateOf(step, context))
        .filter(it -> otherSourceOf(it.getTransactionManager()).isPresent());
  }

  private HostTransaction.Plan planOf(TransactionTemplate template) {
    PlatformTransactionManager manager = Objects.requireNonNull(template.getTransactionManager());
    HostDatabase host = database.named().hostOf(id, otherSourceOf(manager).orElseThrow());
    requireReady(host);
    DefaultTransactionDefinition own = new DefaultTransactionDefinition(template);
    own.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    return new HostTransaction.Plan(host, manager, own, HostScope::flush);
  }

  private Optional<DataSource> otherSourceOf(@Nullable PlatformTransactionManager manager) {
    return Optional.ofNullable(manager)
        .flatMap(PersistenceUnits::dataSourceOf)
        .filter(it -> !it.equals(database.dataSource()));
  }

  private void requireReady(HostDatabase host) {
    int least = database.connectionsOfClaimedWork() + 1;
    if (database.gate().size() < least) {
      throw new ConfigurationException(database.gate().tooSmall(id, least));
    }
    try {
      host.requireReceipts();
    } catch (StoreException e) {
      // After an outage, the first commit creates the table.
      if (FailureClassifier.scopeOf(e) != FailureScope.OUTAGE) {
        throw e;
      }
    }
  }

  private ConfigurationException refusal(String reason) {
    return new ConfigurationException(
        "The route %s cannot be guarded as it is: %s".formatted(id, reason));
  }
}
