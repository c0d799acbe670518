package io.sluice.upgrade;

import io.sluice.internal.run.engine.Engine;
import io.sluice.standin.DominoDatabase;
import io.sluice.standin.DominoStandIn;
import io.sluice.testing.Postgres;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.h2.tools.Restore;

/**
 * The home of one format under {@code stored/}, in a scratch folder and with a Domino to talk to.
 */
final class StoredHome implements AutoCloseable {
  static final Path ALL = Path.of("src/test/resources/stored").toAbsolutePath();

  private static final List<String> VIEWS =
      List.of(
          "select id, process, cause, source, status, selected, inserted, held from sluice_runs",
          "select id, process, source, line, row_key, payload, status from sluice_held",
          "select held_id, process, code, place, message, status from sluice_errors",
          "select process, sequence_no, event_key, status from sluice_calls",
          "select id, process, interface, correlation, status, package_id from sluice_messages",
          "select id, process, messages, bytes, status from sluice_packages");

  final TestHome home;
  final DominoDatabase catalog;
  final String anvil;
  private final Path folder;
  private final Store store;
  private final DominoStandIn domino;

  StoredHome(String format, Store store, Path root) throws IOException {
    this.store = store;
    folder = ALL.resolve(format);
    home = new TestHome(root, store.newDatabase(root));
    for (String part : List.of("config", "routes")) {
      PathUtils.copyDirectory(folder.resolve(part), root.resolve(part));
    }
    domino = new DominoStandIn(0);
    catalog = domino.database("catalog");
    catalog.seed(1);
    anvil = catalog.create("Product", Map.of("Title", "Anvil", "Stock", 5));
    home.set("domino.url", domino.url()).set("sluice.chunk.rows", "100");
  }

  /** As the manual says to back up. */
  void backUp() throws IOException {
    Files.write(file("txt"), views());
    if (store == Store.H2) {
      Files.deleteIfExists(file("zip"));
      home.execute("backup to '" + file("zip") + "'");
    } else {
      // Its comments and meta-commands differ with each version and each run.
      String dump = Postgres.shared().client("pg_dump", home.address(), "--inserts", "--no-owner");
      Files.writeString(file("sql"), dump.replaceAll("(?m)^(--.*|\\\\(un)?restrict .*|)\n", ""));
    }
  }

  void restore() {
    if (store == Store.H2) {
      Restore.execute(file("zip").toString(), home.root().resolve("data/db").toString(), null);
    } else {
      Postgres.shared()
          .client("psql", home.address(), "-Xv", "ON_ERROR_STOP=1", "-f", "" + file("sql"));
    }
  }

  /** The rows of the views when it was stored. */
  List<String> storedViews() throws IOException {
    return Files.readAllLines(file("txt"));
  }

  List<String> views() {
    List<String> rows = new ArrayList<>();
    VIEWS.forEach(query -> rows.addAll(home.rows(query + " order by 1, 2, 3")));
    return rows;
  }

  void runOnce() {
    home.start(builder -> builder.homeRoutes().pace(Engine.Pace.ONCE));
    home.settle();
    home.stop();
  }

  private Path file(String extension) {
    return folder.resolve(store.name().toLowerCase(Locale.ROOT) + "." + extension);
  }

  @Override
  public void close() {
    home.close();
    domino.close();
  }
}
