package io.sluice.internal.sync.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.DominoStandIn;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunDataSourceTest {

  @Test
  void theOtherSqlEndpointsOfAHomeDoNotGetTheConnectionOfASync(@TempDir Path folder)
      throws IOException {
    try (TestHome home = new TestHome(folder, Store.H2.newDatabase(folder));
        DominoStandIn domino = new DominoStandIn(0)) {
      home.execute("create table booked (id bigint primary key)");
      home.process(
          "catalog",
          """
          kind: sync
          domino: {url: "%s", scope: catalog, user: demo, password: demo}
          form: Product
          table: product
          columns: {title: {item: Title, type: text}}
          """
              .formatted(domino.url()));
      home.process(
          "orders",
          """
          kind: package
          interfaces: {order: {file: {match: "orders*"}}}
          to: "sql:insert into booked values (:#id)"
          """);
      String unid = domino.database("catalog").create("Product", Map.of("Title", "Anvil"));
      home.trigger("catalog").runOnce();
      domino.database("catalog").edit(unid, Map.of("Title", "Steel anvil"));

      home.trigger("catalog").deliver("orders.jsonl", "{\"id\":1}").runOnce();

      assertThat(home.rows("select id from booked")).containsExactly("1");
      assertThat(home.rows("select title from product")).containsExactly("Steel anvil");
    }
  }
}
