package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The files of a route whose runs have failed because a receiver has refused their records, with
 * HTTP 404 for example. It is not known whether the records or the receiver are at fault, until a
 * record of a later file passes the same step. Thread-safe.
 */
final class RefusedFiles {
  /** A file that has not run again for so long has been removed. */
  private static final Duration KEPT = Duration.ofDays(1);

  /** By name, in the order in which they first failed. */
  private final Map<String, RefusedFile> files = new LinkedHashMap<>();

  private record RefusedFile(String identity, Instant failedAt, Map<Long, RefusedRecord> records) {}

  /**
   * The refused records of the files that came before a message. None unless that is a file too.
   */
  synchronized List<RefusedRecord> before(MessageOrigin origin) {
    if (files.isEmpty() || origin.file() == null) {
      return List.of();
    }
    return files.entrySet().stream()
        .takeWhile(file -> !file.getKey().equals(origin.file()))
        .flatMap(file -> file.getValue().records().values().stream())
        .toList();
  }

  /** The refused records of this file, by their numbers. None if it has changed since. */
  synchronized Map<Long, RefusedRecord> of(MessageOrigin origin) {
    RefusedFile file = files.get(origin.file());
    return file != null && file.identity().equals(origin.identity()) ? file.records() : Map.of();
  }

  /**
   * Notes the refused records of a file. Returns false if there are now too many to try further
   * files.
   */
  synchronized boolean add(MessageOrigin origin, List<RefusedRecord> records, Instant now) {
    Map<Long, RefusedRecord> all = new HashMap<>(of(origin));
    records.forEach(record -> all.put(record.number(), record));
    files.put(
        Objects.requireNonNull(origin.file()),
        new RefusedFile(Objects.requireNonNull(origin.identity()), now, all));
    files.values().removeIf(file -> file.failedAt().isBefore(now.minus(KEPT)));
    return Stream.concat(before(origin).stream(), all.values().stream())
            .filter(it -> it.verdict() == RefusedRecord.Verdict.OPEN)
            .count()
        < AmbiguousAnswers.MOST_TRIED;
  }

  synchronized void finished(MessageOrigin origin) {
    files.remove(origin.file());
  }
}
