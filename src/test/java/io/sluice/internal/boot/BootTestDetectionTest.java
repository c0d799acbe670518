package io.sluice.internal.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.boot.SluiceAutoConfiguration;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;

/** Spring's extension needs JUnit 6, so this calls the manager to which that delegates. */
class BootTestDetectionTest {
  @TempDir static Path home;

  /** The annotation has no properties, so that only what Boot always adds can mark the test. */
  @SpringBootTest(classes = Application.class)
  static class UsersCase {
    @DynamicPropertySource
    static void enableSluice(DynamicPropertyRegistry properties) {
      properties.add("sluice.enabled", () -> true);
      properties.add("sluice.home", () -> home.toString());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ImportAutoConfiguration(SluiceAutoConfiguration.class)
  static class Application {
    @Bean
    DataSource dataSource() {
      return new DriverManagerDataSource("jdbc:h2:mem:boot-test;DB_CLOSE_DELAY=30");
    }

    @Bean(destroyMethod = "stop")
    CamelContext camel() {
      return new DefaultCamelContext();
    }
  }

  @Test
  void aSpringBootTestMayHaveItsDatabaseInMemory() {
    TestContext test = new TestContextManager(UsersCase.class).getTestContext();
    try {
      ApplicationContext spring = test.getApplicationContext();
      spring.getBean(CamelContext.class).start();

      JdbcTemplate jdbc = new JdbcTemplate(spring.getBean(DataSource.class));
      assertThat(jdbc.queryForList("select id from sluice_home")).hasSize(1);
    } finally {
      test.markApplicationContextDirty(null);
    }
  }
}
