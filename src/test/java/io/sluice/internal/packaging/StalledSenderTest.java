package io.sluice.internal.packaging;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A file of a {@code from} that grows after the consumer has removed it. */
@EnabledOnOs(OS.LINUX)
class StalledSenderTest extends OnAPackage {
  private static final String FROM =
      "interfaces: {order: {from: 'file:{{sluice.home}}/in?initialDelay=0&delay=10%s'}}";

  /** Returns the name by which its sender goes on writing. */
  private Path begin(String start) throws IOException {
    Path sender = Files.writeString(home.root().resolve("sender"), start);
    Files.createLink(Files.createDirectories(home.root().resolve("in")).resolve("a.jsonl"), sender);
    return sender;
  }

  @Test
  void restComesAfterARestartAndTheKeptFileIsNotConsumed() throws IOException {
    orders(
        FROM.formatted(
            "&delete=true&recursive=true&includeHiddenDirs=true&includeHiddenFiles=true"));
    Path sender = begin(order("A1") + "\n" + order("A2").substring(0, 9));
    home.runOnce();
    assertThat(home.runOnce()).isEmpty();

    Files.writeString(sender, order("A2").substring(9) + "\n" + order("A3") + "\n", APPEND);
    home.runOnce();

    assertThat(booked()).containsExactly("A1", "A2", "A3");
    assertThat(home.openErrors()).containsExactly(",MALFORMED_ROW");
  }

  @Test
  void runningSluiceTakesTheRest() throws IOException {
    orders(FROM.formatted(""));
    Path sender = begin(order("A1") + "\n");
    home.start();
    Waiting.untilAsserted(() -> assertThat(home.root().resolve("in/a.jsonl")).doesNotExist());

    Files.writeString(sender, order("A2") + "\n", APPEND);

    Waiting.untilAsserted(() -> assertThat(booked()).containsExactly("A1", "A2"));
  }

  @Test
  void fileIsReportedIfItsMessagesWouldDouble() throws IOException {
    orders(FROM.formatted(""), "id:");
    Path sender = begin(order("A1") + "\n");
    home.runOnce();

    Files.writeString(sender, order("A2") + "\n", APPEND);

    assertThat(home.runOnce()).singleElement().asString().contains("failed", "a.jsonl has grown");
    String message = home.value("select message from sluice_runs where status = 'failed'");
    assertThat(Files.readAllLines(Path.of(message.split("It is kept as ", -1)[1])))
        .containsExactly(order("A1"), order("A2"));
    assertThat(booked()).containsExactly("A1");
  }
}
