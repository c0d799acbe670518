package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.DominoDatabase;
import io.sluice.standin.DominoStandIn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConflictsCommandsTest {
  private static final String SYNC =
      """
      kind: sync
      domino: {url: "%s", scope: catalog, user: demo, password: demo}
      form: Product
      table: item
      columns: {title: {item: Title, type: text, owner: both}}
      """;

  @TempDir Path home;

  @Test
  void allUndecidedConflictsOfAProcessAreSettledAtOnce() throws IOException {
    CliHome cli = new CliHome(home);
    try (DominoStandIn domino = new DominoStandIn(0)) {
      DominoDatabase catalog = domino.database("catalog");
      List<String> unids =
          Stream.of("A", "B", "C")
              .map(it -> catalog.create("Product", Map.of("Title", it)))
              .toList();
      cli.write("config/processes/catalog.yaml", SYNC.formatted(domino.url()));
      cli.out("trigger", "catalog");
      cli.out("run", "--once");
      unids.forEach(unid -> catalog.edit(unid, Map.of("Title", "domino")));
      cli.out("sql", "update item set title = 'sql'");
      cli.out("trigger", "catalog");
      cli.sluice("run", "--once");

      assertThat(cli.sluice("conflicts", "settle", "--sql"))
          .isEqualTo(cli.sluice("conflicts", "settle", "1", "--process", "catalog", "--sql"))
          .isEqualTo(
              CliHome.Result.refused("Say which conflicts, with either an id or --process."));
      assertThat(cli.sluice("conflicts", "settle", "--process", "other", "--sql").status())
          .isEqualTo(2);
      cli.out("conflicts", "settle", "--process", "catalog", "--domino");
      assertThat(cli.out("conflicts", "settle", "--process", "catalog", "--sql"))
          .isEqualTo("There are no conflicts of catalog to decide.\n");
      assertThat(cli.out("conflicts", "settle", "--process", "catalog", "--sql", "--overwrite"))
          .isEqualTo(
              "Recorded the decision for SQL's values in 3 conflicts, and triggered catalog.\n");
      cli.out("run", "--once");

      assertThat(unids)
          .map(unid -> catalog.document(unid).items().path("Title").asText())
          .containsOnly("sql");
      assertThat(cli.json("conflicts", "list", "--json")).isEmpty();
    }
  }
}
