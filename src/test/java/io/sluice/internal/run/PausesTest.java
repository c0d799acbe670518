package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.operate.control.PauseControl;
import io.sluice.testing.OnBothDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PausesTest extends OnBothDatabases {
  private PauseControl pausing() {
    return new PauseControl(home.settings(), home.database());
  }

  @Test
  void aPausedLoadKeepsItsFilesAndNobodyWaitsForIt() {
    home.set("sluice.inbox.patience", "1h");
    home.load("names", "key: [name]\ncolumns: {name: text}");
    home.load(
        "visits", "columns: {name: text}\nrules: {UNKNOWN: {lookup: names, match: {name: name}}}");
    pausing().pause("names", "ada", Instant.now());
    home.deliver("names.csv", "name", "Ann").deliver("visits.csv", "name", "Ann");

    assertThat(home.runOnce()).containsExactly("visits file: 1 selected, 1 held");
    home.start();
    assertThat(home.settle()).isEmpty();
    assertThat(home.files("inbox")).containsExactly("names.csv");

    pausing().resume("names", "ada", Instant.now());
    assertThat(home.awaitRuns(2))
        .containsExactly(
            "names file: 1 selected, 1 inserted",
            "visits resolver: 1 selected, 1 inserted, 1 released");
  }

  @Test
  void aPausedRouteLeavesItsSourceAloneAndTurnsCallersAway() throws IOException {
    Files.writeString(
        Files.createDirectories(home.root().resolve("routes")).resolve("both.yaml"),
        """
        - route: {id: polled, from: {uri: "file:{{sluice.home}}/data/in?delay=20&initialDelay=0", steps: [{to: "log:seen"}]}}
        - route: {id: called, from: {uri: "direct:called", steps: [{to: "log:seen"}]}}
        """);
    home.start(builder -> builder.homeRoutes());
    home.stop();
    Stream.of("polled", "called").forEach(name -> pausing().pause(name, "ada", Instant.now()));
    Files.writeString(home.root().resolve("data/in/a.txt"), "a");

    home.start(builder -> builder.homeRoutes());
    assertThat(home.settle()).isEmpty();
    assertThatThrownBy(() -> home.context().createProducerTemplate().sendBody("direct:called", "x"))
        .hasRootCauseMessage("called is paused");

    pausing().resume("polled", "ada", Instant.now());
    assertThat(home.awaitRuns(1)).containsExactly("polled file: 1 selected, 1 inserted");
  }
}
