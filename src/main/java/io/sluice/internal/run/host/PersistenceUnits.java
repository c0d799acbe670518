package io.sluice.internal.run.host;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * The host's JPA persistence units on Sluice's data source. JPA is optional, so no class that names
 * its types is loaded unless the host has it.
 */
public record PersistenceUnits(List<PersistenceUnit> all) {
  static final boolean HIBERNATE_IS_PRESENT =
      isPresent("org.springframework.orm.jpa.JpaTransactionManager")
          && isPresent("org.hibernate.Session");

  /** Where camel-jpa keeps the entity managers of an exchange. */
  private static final String CAMEL_PROPERTY = "CamelEntityManager";

  private static final boolean CAMEL_JPA_IS_PRESENT =
      isPresent("org.apache.camel.component.jpa.JpaComponent");

  private record NamedManager(PlatformTransactionManager manager) {}

  public PersistenceUnits {
    all = List.copyOf(all);
  }

  private static boolean isPresent(String name) {
    return ClassUtils.isPresent(name, PersistenceUnits.class.getClassLoader());
  }

  /** The manager stays out of the registry, where {@code transacted} expects to find only one. */
  public static void nameManager(CamelContext context, PlatformTransactionManager manager) {
    context
        .getCamelContextExtension()
        .addContextPlugin(NamedManager.class, new NamedManager(manager));
  }

  /** Whether the host may send from within transactions of its own. */
  public static boolean hasManager(CamelContext context) {
    return context.getCamelContextExtension().getContextPlugin(NamedManager.class) != null
        || !context.getRegistry().findByType(PlatformTransactionManager.class).isEmpty();
  }

  /** The manager that the host has named. */
  public static Optional<PlatformTransactionManager> namedManager(CamelContext context) {
    return Optional.ofNullable(
            context.getCamelContextExtension().getContextPlugin(NamedManager.class))
        .map(NamedManager::manager);
  }

  /** The managers for JDBC, JPA and Hibernate have this property, but no type in common for it. */
  public static Optional<DataSource> dataSourceOf(PlatformTransactionManager manager) {
    BeanWrapper bean = PropertyAccessorFactory.forBeanPropertyAccess(manager);
    return bean.isReadableProperty("dataSource")
            && bean.getPropertyValue("dataSource") instanceof DataSource source
        ? Optional.of(source)
        : Optional.empty();
  }

  /** Those of the manager that the host has named, and those in its registry. */
  public static PersistenceUnits on(DataSource own, CamelContext context) {
    if (!HIBERNATE_IS_PRESENT) {
      return new PersistenceUnits(List.of());
    }
    List<PlatformTransactionManager> managers =
        new ArrayList<>(context.getRegistry().findByType(PlatformTransactionManager.class));
    NamedManager named = context.getCamelContextExtension().getContextPlugin(NamedManager.class);
    if (named != null) {
      managers.add(named.manager());
    }
    return new PersistenceUnits(PersistenceUnit.on(own, managers, context.getRegistry()));
  }

  /**
   * Refuses versions of Spring and Hibernate with which a record would not take in its entities.
   */
  public void requireWorking(DataSource own) {
    for (PersistenceUnit unit : all) {
      if (!TransactionSynchronizationManager.isSynchronizationActive()) {
        JpaSelfTest.run(unit, own);
      }
    }
  }

  /**
   * Has {@code jpa:} use the thread's entity manager for an exchange. It would otherwise open one
   * of its own, on a further connection.
   *
   * @return what puts the exchange back as it was
   */
  public Runnable offerTo(Exchange exchange) {
    if (all.isEmpty() || !CAMEL_JPA_IS_PRESENT) {
      return () -> {};
    }
    Object before = exchange.getProperty(CAMEL_PROPERTY);
    Map<Object, Object> offered =
        before instanceof Map<?, ?> own ? new HashMap<>(own) : new HashMap<>();
    for (PersistenceUnit unit : all) {
      unit.offerIn(offered);
    }
    exchange.setProperty(CAMEL_PROPERTY, offered);
    return () -> exchange.setProperty(CAMEL_PROPERTY, before);
  }
}
