package io.sluice.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.sluice.internal.component.SluiceComponent;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.SluiceMeters;
import io.sluice.internal.operate.status.RunStatistics;
import io.sluice.internal.run.engine.Installation;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
  private TestHome home;
  private ConsoleClient client;

  @BeforeEach
  void holdAPayment(@TempDir Path folder) {
    home = ConsoleClient.withPayments(new TestHome(folder, Store.H2.newDatabase(folder)));
    home.set("sluice.console.token", ConsoleClient.TOKEN)
        .deliver("payments.csv", "id,receiver,amount", "1,Peter,5");
    client = ConsoleClient.start(home, builder -> builder);
    home.settle();
  }

  @AfterEach
  void closeHome() {
    home.close();
  }

  @Test
  void theMetricsAreThoseOfTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs/console.md"));
    String table = manual.substring(manual.indexOf("| Metric |")).split("\n\n")[0];
    List<String> types =
        Pattern.compile("sluice_\\w+")
            .matcher(table)
            .results()
            .map(MatchResult::group)
            .map(name -> "# TYPE " + name + (name.endsWith("_total") ? " counter" : " gauge"))
            .toList();

    assertThat(scrape())
        .filteredOn(line -> line.startsWith("# TYPE"))
        .containsExactlyInAnyOrderElementsOf(types);
    assertThat(scrape())
        .contains(
            "sluice_stray_files 0", "sluice_process_state{process=\"payments\",state=\"idle\"} 1")
        .anyMatch(
            line ->
                line.matches("sluice_last_run_timestamp_seconds\\{process=\"payments\"} \\d{10}"));
  }

  @Test
  void anErrorThatHasClosedLosesItsSamples() {
    assertThat(scrape())
        .contains("sluice_open_errors{process=\"payments\",code=\"INVALID_RECEIVER\"} 1");

    home.deliver("receivers.csv", "name", "Peter").settle();

    assertThat(scrape())
        .contains(
            "sluice_held_records{process=\"payments\"} 0",
            "sluice_records_total{process=\"payments\",outcome=\"released\"} 1")
        .contains("# TYPE sluice_open_errors gauge")
        .noneMatch(line -> line.contains("INVALID_RECEIVER"));
  }

  @Test
  void anyRegistryCanTakeTheMeters() throws IOException {
    Installation installation = SluiceComponent.of(home.context()).installation();
    RunStatistics statistics = new RunStatistics();
    installation.listen(statistics);
    MeterRegistry registry = new SimpleMeterRegistry();
    try (Operations operations =
        new Operations(installation, List::of, statistics, Executors.newSingleThreadExecutor())) {
      SluiceMeters meters = new SluiceMeters(operations, registry);
      meters.refresh();

      home.deliver("payments-2.csv", "id,receiver,amount", "2,Zoe,5").settle();

      assertThat(
              registry
                  .get("sluice.runs")
                  .tags("process", "payments", "status", "done")
                  .functionCounter()
                  .count())
          .isEqualTo(1);
      assertThat(heldPayments(registry)).isEqualTo(1);
      meters.refresh();
      assertThat(heldPayments(registry)).isEqualTo(2);
    }
  }

  private static double heldPayments(MeterRegistry registry) {
    return registry.get("sluice.held.records").tag("process", "payments").gauge().value();
  }

  private List<String> scrape() {
    return client.get("/metrics").body().lines().toList();
  }
}
