package io.sluice.internal.boot;

import io.sluice.internal.process.settings.BootKeys;
import io.sluice.internal.run.host.PersistenceUnits;
import io.sluice.internal.store.vendor.Vendors;
import io.sluice.process.ConfigurationException;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.DatabaseMetaDataCallback;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.jdbc.support.MetaDataAccessException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Finds the application's data source and its transaction manager. */
public record ApplicationDatabase(ListableBeanFactory beans, SpringProperties properties) {
  private static final Logger LOG = LoggerFactory.getLogger(ApplicationDatabase.class);
  private static final String URL = "sluice.database.url";
  private static final String BOOTS_URL = "spring.datasource.url";

  /**
   * The only or the primary one, once the application's tables are in it. Empty if Sluice is to
   * open a database itself.
   */
  public Optional<DataSource> dataSource() {
    DataSource source = beans.getBeanProvider(DataSource.class).getIfUnique();
    if (source == null) {
      if (names().size() > 1) {
        throw new ConfigurationException(
            "Sluice cannot choose among the data sources %s. Mark one as @Primary, or declare a Sluice bean."
                .formatted(String.join(", ", names())));
      }
      return Optional.empty();
    }
    awaitTablesIn(source);
    return takesTables(source) ? Optional.of(source) : Optional.empty();
  }

  /** One for the application's data source, whether or not Sluice has its tables there. */
  public Optional<PlatformTransactionManager> transactionManager() {
    DataSource source = beans.getBeanProvider(DataSource.class).getIfUnique();
    return beans.getBeanProvider(PlatformTransactionManager.class).stream()
        .filter(manager -> source != null && manages(manager, source))
        .findFirst();
  }

  /** Records commit with the application's work only in its data source, so that comes first. */
  private boolean takesTables(DataSource source) {
    String product = ask(source, data -> Vendors.productOf(data.getConnection()));
    if (!Vendors.isStore(product)) {
      if (!valueOf(URL).isEmpty()) {
        return false;
      }
      throw new ConfigurationException(
          "Sluice keeps its tables in H2 or PostgreSQL, and the application's database is %s. Set %s."
              .formatted(product, URL));
    }
    if (ask(source, DatabaseMetaData::getURL)
            .matches("(?s)jdbc:h2:(mem|memFS|memLZF|nioMemFS|nioMemLZF):.*")
        && !properties.acceptsMemory()) {
      throw new ConfigurationException(
          "The application's database is in memory, so held records would be lost when it ends. Set %s to one that lasts, such as jdbc:h2:./data/app;DB_CLOSE_ON_EXIT=FALSE. If they may be lost, set %s=true."
              .formatted(BOOTS_URL, BootKeys.IN_MEMORY.name()));
    }
    if (!valueOf(URL).isEmpty() && !valueOf(URL).equals(valueOf(BOOTS_URL))) {
      LOG.warn("{} is not used, since records commit in the application's data source", URL);
    }
    return true;
  }

  /**
   * Waits until JPA has created its tables, so that a load does not create them first. JPA may
   * start in the background, and a transaction waits for that.
   */
  private void awaitTablesIn(DataSource source) {
    beans.getBeanProvider(PlatformTransactionManager.class).stream()
        .filter(manager -> manages(manager, source))
        .forEach(manager -> new TransactionTemplate(manager).executeWithoutResult(status -> {}));
  }

  private static boolean manages(PlatformTransactionManager manager, DataSource source) {
    DataSource target =
        source instanceof TransactionAwareDataSourceProxy proxy
            ? proxy.getTargetDataSource()
            : source;
    return PersistenceUnits.dataSourceOf(manager).filter(it -> it.equals(target)).isPresent();
  }

  private List<String> names() {
    return List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class));
  }

  private String valueOf(String key) {
    return properties.find(key).map(value -> value.text().strip()).orElse("");
  }

  private static <T> T ask(DataSource source, DatabaseMetaDataCallback<T> question) {
    try {
      return JdbcUtils.extractDatabaseMetaData(source, question);
    } catch (MetaDataAccessException e) {
      throw new IllegalStateException("Sluice cannot reach the application's database", e);
    }
  }
}
