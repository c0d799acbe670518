package io.sluice.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class SmallHeapTest extends OnH2 {
  private static final int MEGABYTE = 1 << 20;

  /** Each of these files would fill the heap, were its record read whole. */
  @Test
  void inputPastALimitIsRefusedByNameUnderASmallHeapAndTheNextFileLoads() throws Exception {
    home.load("journal", "columns: {id: text}");
    Files.createDirectories(home.inbox());
    write("journal-record.csv", "id\n", "x", 70);
    write("journal-record-in-quotes.csv", "id\n\"", "x\n", 70);
    write("journal-record.jsonl", "{\"id\": \"", "x", 70);
    write("journal-record.json", "[{\"id\": \"", "x", 70);
    write("journal-columns.csv", "id\n", "x,", 6);
    write("journal-depth.json", "[{\"id\": ", "[", 6);
    write("journal-depth.jsonl", "{\"id\": ", "[", 6);
    write("journal-unpacking.csv.gz", "id\n", "\n", 200);
    write("journal-sound.csv", "id\n1\n", "x", 0);

    try (SluiceProcess sluice =
        new SluiceProcess(home.root(), Map.of(), List.of("-Xmx64m"), "run", "--once")) {
      assertThat(sluice.awaitExit()).isEqualTo(1);
      assertThat(sluice.err()).doesNotContain("OutOfMemoryError", "\tat ");
    }

    assertThat(home.files("rejected").stream().filter(name -> name.endsWith(".error.txt")))
        .hasSize(8)
        .allSatisfy(
            name ->
                assertThat(home.read("data/rejected/" + name))
                    .contains("sluice.limits." + name.split("[-.]")[1]));
    assertThat(home.rows("select id from journal")).containsExactly("1");
    assertThat(home.quarantine()).isEmpty();
  }

  private void write(String name, String start, String filling, int megabytes) throws IOException {
    byte[] megabyte = filling.repeat(MEGABYTE / filling.length()).getBytes(UTF_8);
    try (OutputStream file = Files.newOutputStream(inInbox(name));
        OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(file) : file) {
      out.write(start.getBytes(UTF_8));
      for (int i = 0; i < megabytes; i++) {
        out.write(megabyte);
      }
    }
  }
}
