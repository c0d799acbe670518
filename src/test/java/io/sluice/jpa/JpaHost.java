package io.sluice.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.Sluice;
import io.sluice.internal.run.engine.Engine;
import io.sluice.operator.Operator;
import io.sluice.testing.TestHome;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jpa.JpaComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;

/** A Spring application with Hibernate, a pool of its own, and Sluice in its Camel context. */
final class JpaHost implements AutoCloseable {
  final AnnotationConfigApplicationContext spring = new AnnotationConfigApplicationContext();
  final CamelContext camel = new DefaultCamelContext();
  final HikariDataSource pool = new HikariDataSource();

  /** The numbers whose commit has been announced, and that another connection could see by then. */
  final List<Integer> committed = new CopyOnWriteArrayList<>();

  final List<Integer> rolledBack = new CopyOnWriteArrayList<>();
  final Ledger ledger;
  final PlatformTransactionManager manager;
  Engine.Pace pace = Engine.Pace.ONCE;

  /** Whether Sluice has another data source than the application. */
  boolean apart;

  private final TestHome home;
  private final ProducerTemplate producer = camel.createProducerTemplate();
  private Sluice sluice;

  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  @EnableJpaRepositories
  static class Wiring {}

  public class Listener {
    @TransactionalEventListener
    public void committed(Ledger.Booked event) {
      boolean seen = !home.rows("select n from trail where n = " + event.n()).isEmpty();
      committed.add(seen ? event.n() : Integer.MIN_VALUE);
    }

    @TransactionalEventListener(phase = TransactionPhase.AFTER_ROLLBACK)
    public void rolledBack(Ledger.Booked event) {
      rolledBack.add(event.n());
    }
  }

  JpaHost(TestHome home, int connections, boolean jpaManager) {
    this.home = home;
    home.execute(
        "create sequence booking_seq increment by 50",
        "create table booking (id bigint primary key, n integer unique check (n > 0))",
        "create table trail (n integer)",
        "create table account (id integer primary key, version integer, balance integer check (balance >= 0))",
        "create table account_notes (account_id integer references account, notes varchar(20))",
        "insert into account values (1, 0, 100)");
    pool.setDataSource(home.database().dataSource());
    pool.setMaximumPoolSize(connections);
    pool.setMinimumIdle(0);
    pool.setConnectionTimeout(10_000);
    spring.register(Wiring.class, Ledger.class);
    spring.registerBean(Listener.class, Listener::new);
    spring.registerBean(JdbcTemplate.class, () -> new JdbcTemplate(pool));
    spring.registerBean(
        "entityManagerFactory", LocalContainerEntityManagerFactoryBean.class, () -> unitOn(pool));
    spring.registerBean(
        "transactionManager",
        PlatformTransactionManager.class,
        () -> jpaManager ? new JpaTransactionManager(factory()) : new JdbcTransactionManager(pool));
    spring.refresh();
    ledger = spring.getBean(Ledger.class);
    manager = spring.getBean(PlatformTransactionManager.class);
  }

  static LocalContainerEntityManagerFactoryBean unitOn(DataSource source) {
    LocalContainerEntityManagerFactoryBean unit = new LocalContainerEntityManagerFactoryBean();
    unit.setDataSource(source);
    unit.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
    unit.setManagedTypes(
        PersistenceManagedTypes.of(Booking.class.getName(), Account.class.getName()));
    unit.setJpaPropertyMap(Map.of("jakarta.persistence.validation.mode", "none"));
    return unit;
  }

  EntityManagerFactory factory() {
    return spring.getBean(EntityManagerFactory.class);
  }

  /** Sluice is told of the manager, or else finds it in the registry. */
  void start(boolean namesManager, LambdaRouteBuilder routes) throws Exception {
    Sluice.Builder builder =
        Sluice.builder()
            .settings(home.settings())
            .dataSource(apart ? home.database().dataSource() : pool)
            .pace(pace)
            .guard("orders*");
    if (namesManager) {
      builder.transactionManager(manager);
    } else {
      camel.getRegistry().bind("transactionManager", manager);
    }
    camel.getRegistry().bind("required", new SpringTransactionPolicy(manager));
    camel.getRegistry().bind("dataSource", pool);
    JpaComponent jpa = new JpaComponent();
    jpa.setEntityManagerFactory(factory());
    camel.addComponent("jpa", jpa);
    sluice = builder.build();
    sluice.install(camel);
    RouteBuilder.addRoutes(camel, routes);
    camel.start();
  }

  Exchange send(String uri, Object body) {
    return producer.send(uri, exchange -> exchange.getMessage().setBody(body));
  }

  /** Sends to {@code direct:orders}, which must not fail. */
  void order(Object body) {
    assertThat(send("direct:orders", body).getException()).isNull();
  }

  Operator operator() {
    return sluice.operator("anna");
  }

  void settle() throws InterruptedException {
    assertThat(sluice.awaitExhausted()).isEmpty();
  }

  @Override
  public void close() {
    try (pool;
        spring) {
      camel.stop();
    }
  }
}
