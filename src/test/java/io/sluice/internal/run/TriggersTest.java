package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Sluice;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.testing.OnBothDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ok files, {@code after} and the resolver. */
class TriggersTest extends OnBothDatabases {
  private static final String RELEASE = "payments resolver: 1 selected, 1 inserted, 1 released";

  @BeforeEach
  void define() {
    home.load("receivers", OrderTest.RECEIVERS).load("payments", OrderTest.PAYMENTS);
  }

  private void count(String name, String after) {
    home.process(
        name,
        "{kind: load, after: %s, query: select count(*) as n from receivers, key: n, columns: {n: integer}}"
            .formatted(after));
  }

  private void triggerByCommand(String process) {
    new ManualTrigger(home.settings(), Sluice.kinds(), process)
        .trigger(home.database(), false, false, "olga", Instant.now());
  }

  @Test
  void anOkFileOfAnyContentRechecksWhatIsHeldAndIsNoDelivery() {
    home.deliver("payments.csv", "id,receiver", "1,Peter").runOnce();

    assertThat(home.trigger("payments").runOnce())
        .containsExactly("payments manual: 1 selected, 1 held");
    assertThat(home.deliver("payments.ok", "id,receiver", "2,Peter").runOnce())
        .containsExactly("payments manual: 1 selected, 1 held");
    assertThat(home.files("inbox")).isEmpty();
    assertThat(home.files("archive")).containsExactly("payments.csv");
  }

  @Test
  void triggersThatPileUpMakeOneRunAndThoseDuringItOneMore() {
    count("tally", "[]");
    triggerByCommand("tally");
    triggerByCommand("tally");
    home.trigger("tally");
    home.duringRunOf(
        "tally",
        () -> {
          triggerByCommand("tally");
          home.trigger("tally");
        });

    assertThat(home.runOnce())
        .containsExactly(
            "tally manual: 1 selected, 1 inserted", "tally manual: 1 selected, 1 skipped");
  }

  @Test
  void triggersThatKeepComingLetAFileThrough() {
    home.deliver("payments1.csv", "id,receiver", "1,Peter").runOnce();
    triggerUntilLoaded("payments2.csv");
    home.deliver("payments2.csv", "id,receiver", "2,Peter");

    assertThat(home.runOnce())
        .endsWith("payments file: 1 selected, 1 held", "payments manual: 2 selected, 2 held");
  }

  private void triggerUntilLoaded(String file) {
    home.trigger("payments");
    if (home.rows("select id from sluice_runs where source = '" + file + "'").isEmpty()) {
      home.duringRunOf("payments", () -> triggerUntilLoaded(file));
    }
  }

  @Test
  void aTriggerIsOwedEvenIfItsOkFileIsLost() throws IOException {
    triggerByCommand("payments");
    Files.delete(home.inbox().resolve("payments.ok"));

    assertThat(home.runOnce()).containsExactly("payments manual: 0 selected");
  }

  @Test
  void eachProcessDownstreamRunsOnceAndOnlyAfterAChange() {
    count("a", "receivers");
    count("b", "[a]");
    count("c", "[receivers, b]");
    home.deliver("receivers1.csv", "name", "Anna").deliver("receivers2.csv", "name", "Peter");

    assertThat(home.runOnce())
        .containsExactly(
            "receivers file: 1 selected, 1 inserted",
            "receivers file: 1 selected, 1 inserted",
            "a upstream: 1 selected, 1 inserted",
            "b upstream: 1 selected, 1 inserted",
            "c upstream: 1 selected, 1 inserted");
    assertThat(home.deliver("receivers3.csv", "name", "Anna").runOnce())
        .containsExactly("receivers file: 1 selected, 1 skipped");
    assertThat(home.files("inbox")).isEmpty();
  }

  @Test
  void theResolversTimerFindsWhatOthersHaveChanged() {
    home.set("sluice.resolver.every", "300ms").deliver("payments.csv", "id,receiver", "1,Peter");
    home.start();
    assertThat(home.settle()).containsExactly("payments file: 1 selected, 1 held");

    home.execute("insert into receivers values ('Peter')");
    assertThat(home.awaitRuns(1)).containsExactly(RELEASE);
  }

  @Test
  void theResolverLooksAfterAnyRun() {
    home.load("other", "columns: {id: integer}").deliver("payments.csv", "id,receiver", "1,Peter");
    home.start();
    home.settle();
    home.execute("insert into receivers values ('Peter')");

    assertThat(home.deliver("other.csv", "id", "1").settle())
        .containsExactly("other file: 1 selected, 1 inserted", RELEASE);
  }
}
