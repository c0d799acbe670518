package io.sluice.sync;

import static java.util.Objects.requireNonNull;

import io.sluice.run.RunException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** An item that a mode leaves out looks like an empty one, so a sample is read in both modes. */
final class ModeProbe {
  private static final int SAMPLE = 20;

  private ModeProbe() {}

  /**
   * Whether queries lack items. Fails the run if other reads do, since nothing can replace those.
   */
  static boolean findsQueriesThin(Job job, Rereading rereading, List<Candidate> chunk) {
    if (job.definition().server().mode() != null) {
      return false;
    }
    Map<String, Document> queried = new HashMap<>();
    chunk.stream()
        .limit(SAMPLE)
        .forEach(candidate -> queried.put(candidate.unid(), candidate.document));
    Set<String> notQueried = new TreeSet<>();
    Set<String> notRead = new TreeSet<>();
    for (Document read : rereading.next(new HashSet<>(queried.keySet())).found()) {
      Document listed = requireNonNull(queried.get(read.unid()));
      if (areComparable(listed, read)) {
        job.definition().items().stream()
            .filter(item -> read.items().has(item) != listed.items().has(item))
            .forEach(item -> (read.items().has(item) ? notQueried : notRead).add(item));
      }
    }
    if (!notRead.isEmpty()) {
      throw RunException.failed(
          "the mode default lacks %s, which would look empty. Add that to the mode, or set domino.mode."
              .formatted(String.join(", ", notRead)));
    }
    if (!notQueried.isEmpty()) {
      job.run()
          .warn(
              "the mode dql lacks "
                  + String.join(", ", notQueried)
                  + ", so every document is read twice");
    }
    return !notQueried.isEmpty();
  }

  private static boolean areComparable(Document listed, Document read) {
    boolean same =
        read.revision() != null
            ? read.revision().equals(listed.revision())
            : secondOf(read).equals(secondOf(listed));
    return same && !listed.tooLarge() && !read.tooLarge();
  }

  private static Optional<Long> secondOf(Document document) {
    return Wire.timeIn(document.modified()).map(Instant::getEpochSecond);
  }
}
