package io.sluice.internal.packaging.intake;

import io.sluice.internal.format.json.JsonTexts;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The files whose messages an interface has recorded ({@code sluice_message_file}). When one comes
 * again, as it was or grown, it is recognised by its beginning. That is the only way to tell that a
 * message without an id has come before.
 */
record RecordedFiles(Session session, String process, String interfaceName) {
  /** Stored for a last line that was cut off, where the id of its message is not known. */
  private static final long UNKNOWN_MESSAGE = 0;

  private record RecordedFile(
      long messages, String allButLast, String last, @Nullable Long cutOff) {}

  /**
   * The beginning of a file that has been recorded before.
   *
   * @param cutOff the id of the message that was made of the next line while that was incomplete
   */
  record KnownBeginning(long messages, @Nullable Long cutOff) {}

  /** Reads no further than the longest recorded file that has the same first message. */
  KnownBeginning beginningOf(JsonTexts texts, String fileName) throws IOException {
    MessageFileDigests read = new MessageFileDigests();
    Map<Long, List<RecordedFile>> byLength = Map.of();
    long longest = 1;
    KnownBeginning known = new KnownBeginning(0, null);
    for (JsonTexts.Text text; read.messages() < longest && (text = texts.next()) != null; ) {
      read.add(text.text());
      if (read.messages() == 1) {
        byLength = withSameFirst(read, fileName);
        longest = byLength.keySet().stream().max(Long::compare).orElse(1L);
      }
      known = match(byLength.getOrDefault(read.messages(), List.of()), read).orElse(known);
    }
    return known;
  }

  private static Optional<KnownBeginning> match(
      List<RecordedFile> sameLength, MessageFileDigests read) {
    KnownBeginning upToCut = null;
    for (RecordedFile file : sameLength) {
      if (!file.allButLast().equals(read.ofAllButLast())) {
        continue;
      }
      if (file.last().equals(read.ofLast())) {
        return Optional.of(new KnownBeginning(file.messages(), null));
      } else if (file.cutOff() != null) {
        upToCut = new KnownBeginning(file.messages() - 1, file.cutOff());
      }
    }
    return Optional.ofNullable(upToCut);
  }

  private Map<Long, List<RecordedFile>> withSameFirst(MessageFileDigests read, String fileName) {
    return session
        .list(
            "select * from sluice_message_file where first_digest in (?, ?) and process = ? and interface = ? order by delivery_id",
            row ->
                new RecordedFile(
                    row.getLong("messages"),
                    row.getString("stem_digest"),
                    row.getString("last_digest"),
                    SqlValues.longOrNull(row, "last_message")),
            read.ofOnlyMessage(fileName),
            read.ofFirst(),
            process,
            interfaceName)
        .stream()
        .collect(Collectors.groupingBy(RecordedFile::messages));
  }

  /**
   * Remembers a file that has been read to its end.
   *
   * @param cutOff the id of its last message if that is malformed. A run that has taken over after
   *     the last chunk does not know it
   */
  void add(
      long delivery,
      String fileName,
      MessageFileDigests whole,
      @Nullable Long cutOff,
      Instant now) {
    session.update(
        "insert into sluice_message_file values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        delivery,
        process,
        interfaceName,
        whole.messages() == 1 ? whole.ofOnlyMessage(fileName) : whole.ofFirst(),
        whole.messages(),
        whole.ofAllButLast(),
        whole.ofLast(),
        cutOff == null && !whole.endsWithObject() ? Long.valueOf(UNKNOWN_MESSAGE) : cutOff,
        now);
  }
}
