package example;

import io.sluice.Sluice;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Loads two customers into its own database, of whom one is held. */
public final class Host {
  private Host() {}

  public static void main(String[] arguments) throws Exception {
    DataSource database = new DriverManagerDataSource("jdbc:h2:mem:host;DB_CLOSE_DELAY=-1");
    try (CamelContext context = new DefaultCamelContext()) {
      Sluice.builder().home(Path.of(".")).dataSource(database).build().install(context);
      context.start();
      context
          .createProducerTemplate()
          .sendBody("sluice:load:customers", "name,credit\nAnna,100\nPeter,-5\n");
    }

    JdbcTemplate sql = new JdbcTemplate(database);
    System.out.println("loaded " + sql.queryForList("select name from customers", String.class));
    System.out.println("held " + sql.queryForList("select row_key from sluice_held", String.class));
  }
}
