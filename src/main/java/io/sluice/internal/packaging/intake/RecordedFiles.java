package io.sluice.internal.packaging.intake;

import io.sluice.internal.format.json.JsonTexts;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The files whose messages an interface has recorded. One that comes again, as it was or grown, is
 * known by its beginning, since messages without an id have nothing else to be known by.
 */
record RecordedFiles(Session session, String process, String interfaceName) {
  /**
   * A recorded file.
   *
   * @param stem the digest of all its messages but the last
   * @param cut the message that its last line became, if that was no whole JSON object
   */
  private record Recorded(long messages, String stem, String last, @Nullable Long cut) {}

  /**
   * The beginning of a file that has been recorded before.
   *
   * @param cut the message that was made of the next line before that was complete
   */
  record Known(long messages, @Nullable Long cut) {
    static final Known NOTHING = new Known(0, null);
  }

  /** The digests of the messages that have been read of a file. */
  static final class Reading {
    private final MessageDigest stem = Digests.start();
    private String first = "";
    private String last = "";
    private long messages;

    void add(String text) {
      stem.update((last + "\n").getBytes(StandardCharsets.UTF_8));
      last = text.replace("\r", "").strip();
      first = messages++ == 0 ? last : first;
    }

    private String stem() {
      try {
        return HexFormat.of().formatHex(((MessageDigest) stem.clone()).digest());
      } catch (CloneNotSupportedException e) {
        throw new IllegalStateException(e);
      }
    }

    /** A single message may well recur, so its file is known only under the same name. */
    private String opening(String fileName, long inFile) {
      return Digests.of(inFile == 1 ? fileName + "/" + first : first);
    }
  }

  /** Reads no further than the longest recorded file that has the same first message. */
  Known beginningOf(JsonTexts texts, String fileName) throws IOException {
    Reading reading = new Reading();
    Map<Long, List<Recorded>> candidates = Map.of();
    long longest = 1;
    Known known = Known.NOTHING;
    for (JsonTexts.Text text; reading.messages < longest && (text = texts.next()) != null; ) {
      reading.add(text.text());
      if (reading.messages == 1) {
        candidates = withOpening(reading.opening(fileName, 1), reading.opening(fileName, 2));
        longest = candidates.keySet().stream().max(Long::compare).orElse(1L);
      }
      known = match(candidates.getOrDefault(reading.messages, List.of()), reading).orElse(known);
    }
    return known;
  }

  private static Optional<Known> match(List<Recorded> ofThatLength, Reading reading) {
    Known cut = null;
    for (Recorded file : ofThatLength) {
      if (file.stem().equals(reading.stem())) {
        if (file.last().equals(Digests.of(reading.last))) {
          return Optional.of(new Known(file.messages(), null));
        }
        cut = file.cut() == null ? cut : new Known(file.messages() - 1, file.cut());
      }
    }
    return Optional.ofNullable(cut);
  }

  private Map<Long, List<Recorded>> withOpening(String alone, String amongOthers) {
    return session
        .list(
            "select * from sluice_message_file where first_digest in (?, ?) and process = ? and interface = ? order by delivery_id",
            row ->
                new Recorded(
                    row.getLong("messages"),
                    row.getString("stem_digest"),
                    row.getString("last_digest"),
                    SqlValues.longOrNull(row, "last_message")),
            alone,
            amongOthers,
            process,
            interfaceName)
        .stream()
        .collect(Collectors.groupingBy(Recorded::messages));
  }

  void add(long delivery, String fileName, Reading whole, @Nullable Long cut, Instant now) {
    session.update(
        "insert into sluice_message_file values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        delivery,
        process,
        interfaceName,
        whole.opening(fileName, whole.messages),
        whole.messages,
        whole.stem(),
        Digests.of(whole.last),
        // A run that was taken over after its last chunk no longer knows that message.
        cut == null && HeldMessageContent.objectIn(whole.last).isEmpty() ? Long.valueOf(0) : cut,
        now);
  }
}
