package io.sluice.internal.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Sluice;
import io.sluice.boot.SluiceAutoConfiguration;
import io.sluice.operator.Operator;
import io.sluice.operator.Selection;
import io.sluice.testing.MariaDb;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.h2.jdbcx.JdbcDataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** What the auto-configuration chooses. {@code SpringBootIT} runs it in whole applications. */
class AutoConfigurationTest {
  private static final String HAS_TABLES =
      "select count(*) > 0 from information_schema.tables where table_name ilike 'sluice_run'";

  @TempDir Path home;
  private final AnnotationConfigApplicationContext spring =
      new AnnotationConfigApplicationContext();
  private final Map<String, Object> properties = new HashMap<>(Map.of("sluice.enabled", "yes"));
  private final CamelContext camel = new DefaultCamelContext();

  @AfterEach
  void stop() {
    camel.stop();
    spring.close();
  }

  @Test
  void nothingHappensUnlessItIsEnabled() {
    properties.clear();
    properties.put("sluice.gaurd", "orders-*");
    DataSource source = dataSource("only", false);

    start();

    assertThat(spring.getBeanDefinitionNames()).noneMatch(name -> name.matches("(?i).*sluice.*"));
    assertThat(hasTables(source)).isFalse();
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aSwitchThatIsNeitherOnNorOffIsRefused() {
    properties.put("sluice.enabled", "ture");

    assertThatThrownBy(this::start).hasStackTraceContaining("'sluice.enabled'");
  }

  @Test
  void itUsesThePrimaryDataSourceAndReportsItsHealth() {
    DataSource other = dataSource("other", false);
    DataSource primary = dataSource("primary", true);

    start();

    assertThat(hasTables(primary)).isTrue();
    assertThat(hasTables(other)).isFalse();
    assertThat(health()).isEqualTo("UP");
    camel.stop();
    assertThat(health()).isEqualTo("DOWN");
  }

  @Test
  void aDatabaseInMemoryIsRefused() {
    DataSource source = inMemory();

    assertThatThrownBy(this::start)
        .hasStackTraceContaining("held records would be lost")
        .hasStackTraceContaining("sluice.database.ephemeral=true");
    assertThat(hasTables(source)).isFalse();
  }

  @Test
  void aDatabaseInMemoryCanBeChosen() {
    DataSource source = inMemory();
    properties.put("sluice.database.ephemeral", "true");

    start();

    assertThat(hasTables(source)).isTrue();
  }

  @Test
  void aSpringTestMayHaveItsDatabaseInMemory() {
    DataSource source = inMemory();
    spring
        .getEnvironment()
        .getPropertySources()
        .addLast(new MapPropertySource("Inlined Test Properties", Map.of()));

    start();

    assertThat(hasTables(source)).isTrue();
  }

  private DataSource inMemory() {
    DataSource source =
        new DriverManagerDataSource("jdbc:h2:mem:" + home.getFileName() + ";DB_CLOSE_DELAY=30");
    spring.registerBean(DataSource.class, () -> source);
    return source;
  }

  @Test
  void itDoesNotGuessAmongDataSources() {
    dataSource("first", false);
    dataSource("second", false);

    assertThatThrownBy(this::start)
        .hasRootCauseMessage(
            "Sluice cannot choose among the data sources first, second. Mark one as @Primary, or declare a Sluice bean.");
  }

  @Test
  void theApplicationsDataSourceGoesBeforeSluicesUrl() {
    DataSource source = dataSource("only", false);
    properties.put("sluice.database.url", "jdbc:h2:" + home.resolve("named"));

    start();

    assertThat(hasTables(source)).isTrue();
    assertThat(home.resolve("named.mv.db")).doesNotExist();
  }

  @Test
  void onAnotherDatabaseOnlyATransactedRouteIsGuardedAndItsHeldRecordsLeaveNothing()
      throws Exception {
    DataSource source = new DriverManagerDataSource(MariaDb.shared().newDatabase());
    PlatformTransactionManager manager = new JdbcTransactionManager(source);
    JdbcTemplate jdbc = new JdbcTemplate(source);
    jdbc.execute("create table booked (n integer)");
    spring.registerBean(DataSource.class, () -> source);
    spring.registerBean(PlatformTransactionManager.class, () -> manager);
    camel.getRegistry().bind("required", new SpringTransactionPolicy(manager));
    properties.put("sluice.database.url", "jdbc:h2:" + home.resolve("own"));
    properties.put("sluice.guard", "orders-*");
    AtomicBoolean mended = new AtomicBoolean();
    Processor book =
        exchange -> jdbc.update("insert into booked values (?)", exchange.getMessage().getBody());
    Predicate sound = exchange -> mended.get() || exchange.getMessage().getBody(Integer.class) != 2;
    start();

    RouteBuilder.addRoutes(
        camel,
        r ->
            r.from("direct:in")
                .routeId("orders-in")
                .transacted()
                .split(r.body())
                .process(book)
                .validate(sound));
    camel.createProducerTemplate().sendBody("direct:in", List.of(1, 2, 3));
    assertThat(jdbc.queryForList("select n from booked", Integer.class)).containsExactly(1, 3);
    mended.set(true);
    Operator operator = spring.getBean(Sluice.class).operator("anna");
    operator.retry(Selection.ofProcess("orders-in"));
    operator.awaitIdle(Duration.ofMinutes(1));
    assertThat(jdbc.queryForList("select n from booked", Integer.class)).containsExactly(1, 3, 2);

    assertThatThrownBy(
            () ->
                RouteBuilder.addRoutes(
                    camel, r -> r.from("direct:bare").routeId("orders-bare").process(book)))
        .hasStackTraceContaining("The route orders-bare cannot be guarded as it is");
  }

  @Test
  void bootsDataSourceIsAFileInTheHomeUnlessTheApplicationHasADatabase() {
    assertThat(bootsUrlWith(null))
        .startsWith("jdbc:h2:")
        .contains(home.resolve("data/db").toString());
    assertThat(bootsUrlWith("schema.sql")).isNull();
    assertThat(bootsUrlWith("jakarta/persistence/EntityManager.class")).isNull();
    properties.put("sluice.database.url", "jdbc:postgresql:shop");
    assertThat(bootsUrlWith(null)).isEqualTo("jdbc:postgresql:shop");
    properties.put("spring.datasource.name", "test");
    assertThat(bootsUrlWith(null)).isNull();
  }

  /** For an application whose class path has this resource alone. */
  private @Nullable String bootsUrlWith(@Nullable String resource) {
    properties.put("sluice.home", home.toString());
    StandardEnvironment environment = new StandardEnvironment();
    environment.getPropertySources().addFirst(new MapPropertySource("test", properties));
    DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
    beans.setBeanClassLoader(
        new ClassLoader(null) {
          @Override
          public @Nullable URL getResource(String name) {
            return name.equals(resource) ? Sluice.class.getResource("Sluice.class") : null;
          }
        });
    new DataSourceDefaults(environment).postProcessBeanFactory(beans);
    return environment.getProperty("spring.datasource.url");
  }

  @Test
  void anApplicationsOwnSluiceIsLeftToIt() {
    dataSource("first", false);
    DataSource second = dataSource("second", false);
    spring.registerBean(
        Sluice.class, () -> spring.getBean(Sluice.Builder.class).dataSource(second).build());

    start();

    assertThat(health()).isEqualTo("DOWN");
    spring.getBean(Sluice.class).install(camel);
    assertThat(health()).isEqualTo("UP");
    assertThat(hasTables(second)).isTrue();
    assertThat(home.resolve("data/inbox")).isDirectory();
  }

  private void start() {
    properties.put("sluice.home", home.toString());
    spring
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("test", properties));
    spring.registerBean(CamelContext.class, () -> camel);
    spring.register(SluiceAutoConfiguration.class);
    spring.refresh();
    camel.start();
  }

  /** Boot 3's classes are on this class path too, and either indicator may have been made. */
  private String health() {
    Object indicator = spring.getBean("sluiceHealthIndicator");
    return indicator instanceof HealthIndicator newer
        ? newer.health().getStatus().getCode()
        : ((org.springframework.boot.actuate.health.HealthIndicator) indicator)
            .health()
            .getStatus()
            .getCode();
  }

  private DataSource dataSource(String name, boolean primary) {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:" + home.resolveSibling(home.getFileName() + name));
    spring.registerBean(name, DataSource.class, () -> source, bean -> bean.setPrimary(primary));
    return source;
  }

  private static Boolean hasTables(DataSource source) {
    return new JdbcTemplate(source).queryForObject(HAS_TABLES, Boolean.class);
  }
}
