package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.Sluice;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutOfMemoryTest extends OnBothDatabases {
  /** A host whose heap is too small for one row. It replaces that file once health is down. */
  public static final class Host {
    public static void main(String[] arguments) throws Exception {
      Path root = Path.of("").toAbsolutePath();
      Sluice.Builder builder = Sluice.builder().home(root).console();
      DatabaseAddress address = Sluice.addressOf(Settings.read(new Home(root), Map.of()));
      try (HikariDataSource pool = new HikariDataSource();
          CamelContext context = new DefaultCamelContext()) {
        pool.setJdbcUrl(address.url());
        pool.setUsername(address.user());
        if (Files.exists(root.resolve("own-pool"))) {
          builder.dataSource(pool);
        }
        Sluice sluice = builder.build();
        sluice.install(context);
        context.start();
        URL health = sluice.consoleAddress().orElseThrow().resolve("health").toURL();

        Waiting.until(() -> statusOf(health) == 503);
        Path sound = Files.writeString(root.resolve("t.csv"), "n\n2\n");
        Files.move(sound, root.resolve("data/inbox/t.csv"), StandardCopyOption.ATOMIC_MOVE);
        Waiting.until(() -> Files.exists(root.resolve("data/archive/t.csv")));
        Waiting.until(() -> statusOf(health) == 200);
      }
    }

    private static int statusOf(URL address) throws IOException {
      return ((HttpURLConnection) address.openConnection()).getResponseCode();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHostLivesOnAndIsDownUntilTheWorkGoesOn(boolean ownPool) throws Exception {
    home.load(
        "t",
        "columns: {n: integer, wide: {type: text, derive: \"repeat('x', cast(n as integer))\"}}");
    home.deliver("t.csv", "n", store == Store.H2 ? "200000000" : "70000000");
    home.set("sluice.console.port", "0");
    if (ownPool) {
      Files.createFile(home.root().resolve("own-pool"));
    }

    try (SluiceProcess host = new SluiceProcess(home.root(), List.of("-Xmx64m"), Host.class)) {
      assertThat(host.awaitExit()).as(host.err()).isZero();
    }
    assertThat(home.rows("select wide from t")).containsExactly("xx");
    assertThat(home.quarantine()).isEmpty();
  }

  /** One row's derived text is larger than the heap, after others have been committed. */
  @ParameterizedTest
  @ValueSource(strings = {"run", "run --once"})
  void theCommandEndsWithStatusThreeAndTheNextStartLoadsEachRowOnce(String command)
      throws Exception {
    // H2 meets the error itself and wraps it. PostgreSQL's driver meets it in the result.
    String load =
        "columns: {n: integer, pad: text, wide: {type: text, derive: \"repeat('x', case when n = 2500 then %d else 1 end)\"}}";
    home.set("sluice.chunk.rows", "500").set("sluice.console.port", "0");
    home.load("t", load.formatted(store == Store.H2 ? 200_000_000 : 70_000_000));
    Stream<String> rows = IntStream.range(0, 3000).mapToObj(n -> n + "," + "p".repeat(500));
    home.deliver("t.csv", Stream.concat(Stream.of("n,pad"), rows).toArray(String[]::new));

    try (SluiceProcess sluice =
        new SluiceProcess(home.root(), Map.of(), List.of("-Xmx64m"), command.split(" "))) {
      assertThat(sluice.awaitExit()).as(sluice.err()).isEqualTo(3);
      assertThat(sluice.err()).contains("Java has run out of memory");
    }
    assertThat(Integer.parseInt(home.value("select count(*) from t"))).isBetween(1, 2500);

    home.load("t", load.formatted(1)).runOnce();

    assertThat(home.rows("select count(*), count(distinct n) from t")).containsExactly("3000,3000");
    assertThat(home.quarantine()).isEmpty();
  }
}
