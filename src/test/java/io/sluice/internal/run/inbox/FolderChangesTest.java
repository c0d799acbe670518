package io.sluice.internal.run.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderChangesTest {
  @TempDir Path folder;
  private FolderChanges changes;
  private long now;

  @BeforeEach
  void watch() throws IOException {
    Files.setLastModifiedTime(folder, FileTime.fromMillis(0));
    changes = new FolderChanges(folder, () -> now);
  }

  /** Polls five times a second, and counts the listings. */
  private int listings(int seconds, Duration each, boolean settled) {
    int listings = 0;
    for (int poll = 0; poll < 5 * seconds; poll++) {
      if (changes.needsListing()) {
        listings++;
        now += each.toNanos();
        changes.listed(settled);
      }
      now += Duration.ofMillis(200).toNanos();
    }
    return listings;
  }

  @Test
  void aCrowdedFolderIsListedRarelyUntilAFileComes() throws IOException {
    assertThat(listings(2, Duration.ofMillis(30), true)).isEqualTo(10);
    assertThat(listings(60, Duration.ofMillis(30), true)).isBetween(5, 10);

    Files.createFile(folder.resolve("new"));

    assertThat(listings(2, Duration.ofMillis(30), true)).isEqualTo(10);
  }

  @Test
  void aFolderThatIsCheapToListIsListedEachTime() {
    assertThat(listings(60, Duration.ofNanos(300_000), true)).isEqualTo(300);
  }

  @Test
  void soIsOneInWhichAFileWaits() {
    assertThat(listings(60, Duration.ofMillis(30), false)).isEqualTo(300);
  }
}
