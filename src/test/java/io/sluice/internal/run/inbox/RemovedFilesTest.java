package io.sluice.internal.run.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.inbox.RemovedFiles.Grown;
import io.sluice.internal.run.inbox.RemovedFiles.Reach;
import io.sluice.internal.run.inbox.RemovedFiles.Taker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class RemovedFilesTest {
  private static final Duration OVER = Duration.ofDays(-1);

  @TempDir private Path root;
  @TempDir private Path home;
  private final List<Grown> told = new ArrayList<>();

  private RemovedFiles started(Duration keptFor) {
    return new RemovedFiles(
        root,
        new Home(home),
        Reach.SUBFOLDERS,
        new WatchPeriod(keptFor, Duration.ofDays(1)),
        Taker.INBOX);
  }

  @Test
  void aHomeOnTheSameFileSystemKeepsTheFilesSoThatTheirFolderStaysClean() throws IOException {
    Files.createDirectory(home.resolve("data"));
    Path folder = Files.createDirectory(root.resolve("north"));
    Path file = Files.writeString(folder.resolve("a.csv"), "1\n");
    try (OutputStream sender = Files.newOutputStream(file, APPEND)) {
      started(OVER).remove(file, 2);
      assertThat(folder).isEmptyDirectory();
      sender.write("2\n".getBytes(UTF_8));
    }

    started(OVER).review(told::add);

    assertThat(file).hasContent("1\n2\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 255})
  void fileThatHasGrownOutlastsItsTimeUntilItsNameIsFree(int nameLength) throws IOException {
    Path folder = Files.createDirectory(root.resolve("north"));
    Path file = Files.writeString(folder.resolve("a".repeat(nameLength)), "1\n");
    try (OutputStream sender = Files.newOutputStream(file, APPEND)) {
      started(OVER).remove(file, 2);
      sender.write("2\n".getBytes(UTF_8));
    }
    Files.writeString(file, "the next\n");
    started(OVER).review(told::add);
    assertThat(file).hasContent("the next\n");

    Files.delete(file);
    started(OVER).review(told::add);

    assertThat(file).hasContent("1\n2\n");
    assertThat(told)
        .extracting(Grown::place, Grown::bytes, Grown::resumable)
        .containsExactly(tuple(file, 2L, true));
    assertThat(folder.resolve(RemovedFiles.FOLDER)).isEmptyDirectory();
  }

  @Test
  void fileIsDeletedWhenItsTimeIsOverAndItsSenderHasClosedIt() throws IOException {
    Path file = Files.writeString(root.resolve("a"), "1\n");
    Path kept = root.resolve(RemovedFiles.FOLDER);
    try (OutputStream sender = Files.newOutputStream(file, APPEND)) {
      started(OVER).remove(file, 2);
      started(OVER).review(told::add);
      sender.flush();
    }
    started(Duration.ofDays(1)).review(told::add);
    assertThat(kept).isNotEmptyDirectory();

    started(OVER).review(told::add);

    assertThat(kept).isEmptyDirectory();
    assertThat(told).isEmpty();
  }

  @Test
  void onlyAFileThatLooksCutIsKeptForTheLongerTime() throws IOException {
    started(OVER).remove(Files.writeString(root.resolve("whole.csv"), "1\n"), 2);
    started(OVER).remove(Files.writeString(root.resolve("whole.json"), "{}"), 2);
    started(OVER).remove(Files.writeString(root.resolve("line.csv"), "12"), 2);
    started(OVER).remove(Files.writeString(root.resolve("block.csv"), "1\n".repeat(256)), 512);

    started(OVER).review(told::add);

    assertThat(root.resolve(RemovedFiles.FOLDER).toFile().list())
        .extracting(name -> name.substring(name.indexOf('_') + 1))
        .containsExactlyInAnyOrder("line.csv", "block.csv");
  }

  @Test
  void withoutALinkTheSendersFileIsKeptAndACopyTakesItsPlace() throws IOException {
    Path file = Files.writeString(root.resolve("a"), "1\n");
    try (OutputStream sender = Files.newOutputStream(file, APPEND)) {
      RemovedFiles.swapForCopy(file, root.resolve("kept"));
      sender.write("2\n".getBytes(UTF_8));
    }
    assertThat(file).hasContent("1\n");
    assertThat(root.resolve("kept")).hasContent("1\n2\n");
    assertThat(root.toFile().list()).containsExactlyInAnyOrder("a", "kept");
  }
}
