package io.sluice.internal.bapi;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.OnBothDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A run fails at each of its steps, as the database refuses what that step writes. */
class FlatRecoveryTest extends OnBothDatabases {
  private static final List<String> ALL = List.of("1,1", "2,2", "3,3", "4,4", "5,5");
  private static final String PROCESS =
      "kind: bapi\nfunction: Z\nevents: {from: things, key: id}\nfields: {ID: id}\ndeliver: {flat: {}}";

  private Path outbox;

  @BeforeEach
  void fiveEventsInThreeChunks() {
    outbox = home.root().resolve("data/outbox");
    home.set("sluice.chunk.rows", "2").process("post", PROCESS).trigger("post");
    home.execute(
        "create table things (id bigint primary key)",
        "insert into things values (1), (2), (3), (4), (5)");
  }

  private void failWhile(String table, String constraint) {
    home.execute("alter table " + table + " add constraint obstacle " + constraint);
    assertThat(home.runOnce()).singleElement().asString().contains("failed");
    home.execute("alter table " + table + " drop constraint obstacle");
  }

  @Test
  void linesWithoutCallsAreCutAndTheFileIsContinued() {
    failWhile("sluice_call", "check (event_key <> '4')");
    assertThat(home.files("outbox")).containsExactly(".post-1.part");
    assertThat(Bookings.calls(home)).containsExactly("1,1,sending", "2,2,sending");

    assertThat(home.runOnce()).containsExactly("post manual: 5 selected, 5 inserted");

    assertThat(home.files("outbox")).containsExactly("post-2.csv", "post-2.csv.ok");
    assertThat(Bookings.flatRows(home)).isEqualTo(ALL);
    assertThat(Bookings.calls(home)).hasSize(5).allMatch(call -> call.endsWith("written"));
  }

  @Test
  void aWholeFileThatWasNotNamedAppearsWithTheNextRun() {
    failWhile("sluice_flat_file", "check (final_name is null)");
    assertThat(home.files("outbox")).allMatch(name -> name.startsWith("."));

    home.runOnce();

    assertThat(home.files("outbox")).hasSize(2);
    assertThat(Bookings.flatRows(home)).isEqualTo(ALL);
  }

  @Test
  void aFileThatWasTakenAwayAtOnceDoesNotAppearAgain() throws IOException {
    home.runOnce();
    Files.delete(outbox.resolve("post-1.csv"));
    Files.delete(outbox.resolve("post-1.csv.ok"));
    home.execute(
        "insert into sluice_flat_file values (1, 'post', '.post-1.part', 'x', 30, 'post-1.csv')");

    home.trigger("post").runOnce();

    assertThat(home.files("outbox")).isEmpty();
    assertThat(Bookings.calls(home)).hasSize(5);
  }

  @Test
  void aFileThatLacksItsOkFileGetsIt() throws IOException {
    home.runOnce();
    Files.move(outbox.resolve("post-1.csv.ok"), outbox.resolve(".post-1.part.post-1.csv.ok"));
    home.execute(
        "insert into sluice_flat_file values (1, 'post', '.post-1.part', 'x', 30, 'post-1.csv')");

    home.trigger("post").runOnce();

    assertThat(home.files("outbox")).containsExactly("post-1.csv", "post-1.csv.ok");
  }

  @Test
  void aWholeFileAppearsWhenAnOutboxThatWasAwayIsBack() throws IOException {
    home.runOnce();
    Files.move(outbox.resolve("post-1.csv"), outbox.resolve(".post-1.part"));
    Files.move(outbox.resolve("post-1.csv.ok"), outbox.resolve(".post-1.part.post-1.csv.ok"));
    Files.writeString(outbox.resolve(".post-6.part"), "lines that no call stands for");
    home.execute(
        "insert into sluice_flat_file values (1, 'post', '.post-1.part', 'x', 30, 'post-1.csv')");
    Path away = Files.move(outbox, home.root().resolve("away"));
    home.trigger("post").runOnce();
    Files.move(away, outbox);

    home.trigger("post").runOnce();

    assertThat(home.files("outbox")).containsExactly("post-1.csv", "post-1.csv.ok");
    assertThat(Bookings.flatRows(home)).isEqualTo(ALL);
  }

  @Test
  void theEventsOfAnUnfinishedFileThatWasRemovedAreWrittenUnderNewNumbers() throws IOException {
    failWhile("sluice_call", "check (event_key <> '4')");
    Files.delete(outbox.resolve(".post-1.part"));

    assertThat(home.runOnce()).singleElement().asString().contains("was removed or cut");

    assertThat(Bookings.flatRows(home)).containsExactly("3,1", "4,2", "5,3", "6,4", "7,5");
    assertThat(Bookings.calls(home)).hasSize(5);
  }

  @Test
  void anUnfinishedFileWithOtherColumnsAppearsByItself() {
    failWhile("sluice_call", "check (event_key <> '4')");
    home.process("post", PROCESS.replace("{ID: id}", "{ID: id, KIND: {const: new}}"));

    home.runOnce();

    assertThat(home.read("data/outbox/post-2.csv")).isEqualTo("SEQUENCE_NO,ID\r\n1,1\r\n2,2\r\n");
    assertThat(home.read("data/outbox/post-2-2.csv"))
        .isEqualTo("SEQUENCE_NO,ID,KIND\r\n3,3,new\r\n4,4,new\r\n5,5,new\r\n");
  }
}
