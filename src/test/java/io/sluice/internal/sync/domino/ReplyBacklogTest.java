package io.sluice.internal.sync.domino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplyBacklogTest {
  private static final String LATE =
      "{\"@meta\":{\"unid\":\"F0000\"},\"a\":\"}\\\"{\\\\\",\"b\":[{}]}";
  private static final String EARLY = "{\"x\":\"},{\", \"@unid\" : \"0A000\"}";

  private static ReplyBacklog scan(String text) throws IOException {
    return new ReplyBacklog(new ByteArrayInputStream(text.getBytes(UTF_8)), 100);
  }

  private static List<Integer> offsetsIn(ReplyBacklog backlog) {
    List<Integer> offsets = new ArrayList<>();
    backlog.positions().forEachRemaining((long position) -> offsets.add((int) position - 100));
    return offsets;
  }

  @Test
  void findsJustTheCompleteElementsWhereverTheBytesEnd() throws IOException {
    String text = "," + LATE + " ,\r\n" + EARLY + "]";
    int early = text.indexOf(EARLY);
    for (int length = 0; length <= text.length(); length++) {
      ReplyBacklog backlog = scan(text.substring(0, length));
      if (length >= early + EARLY.length()) {
        assertThat(offsetsIn(backlog)).containsExactly(early, 1);
        assertThat(backlog.end()).isEqualTo(100 + early + EARLY.length());
      } else if (length > LATE.length()) {
        assertThat(offsetsIn(backlog)).containsExactly(1);
        assertThat(backlog.end()).isEqualTo(101 + LATE.length());
      } else {
        assertThat(offsetsIn(backlog)).isEmpty();
        assertThat(backlog.end()).isEqualTo(100);
      }
    }
  }

  @Test
  void anEscapeCountsAcrossBlocks() throws IOException {
    for (String padding : List.of("", " ")) {
      String first = "," + padding + "{\"a\":\"" + "\\\"".repeat(40_000) + "}\"}";
      assertThat(offsetsIn(scan(first + "," + LATE)))
          .containsExactly(1 + padding.length(), first.length() + 1);
    }
  }

  @Test
  void leavesWhatIsNoElementToTheParser() throws IOException {
    for (String rest : List.of(EARLY, ",," + EARLY, ",1," + EARLY, "]," + EARLY)) {
      assertThat(offsetsIn(scan("," + LATE + rest))).containsExactly(1);
    }
  }
}
