package io.sluice.internal.guard;

import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.OnBothDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.camel.Processor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Tests of routes, with a table {@code t} that takes each positive number once. */
abstract class RoutesOnBothDatabases extends OnBothDatabases {
  static final String INSERT = "sql:insert into t values (:#${body[id]})";

  HeldRouteRecords held;
  HostApplication host;

  @BeforeEach
  void makeTable() {
    held = new HeldRouteRecords(home);
    home.execute("create table t (n integer primary key check (n > 0))");
  }

  @AfterEach
  void stopHost() {
    if (host != null) {
      host.close();
    }
  }

  /** Inserts the record's id plus a number. */
  static String insertPlus(int more) {
    return "sql:insert into t values (cast(:#${body[id]} as integer) + " + more + ")";
  }

  static Processor failFor(int id) {
    return exchange -> {
      if (exchange.getMessage().getBody(Map.class).get("id").equals(id)) {
        throw new IllegalStateException("no good: " + id);
      }
    };
  }

  List<Integer> stored() {
    return home.rows("select n from t order by n").stream().map(Integer::valueOf).toList();
  }

  void write(String path, String text) throws IOException {
    Path file = home.root().resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  /** As {@code run --once}. */
  List<String> runOnce() {
    home.start(builder -> builder.pace(Engine.Pace.ONCE).homeRoutes());
    try {
      return home.settle();
    } finally {
      home.stop();
    }
  }
}
