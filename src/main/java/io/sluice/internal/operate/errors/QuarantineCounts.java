package io.sluice.internal.operate.errors;

import io.sluice.internal.operate.errors.OpenErrors.ByCode;
import io.sluice.internal.operate.errors.OpenErrors.ByValue;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the quarantine holds, as the {@link QuarantineCounter} knows it.
 *
 * @param uncounted the processes that hold many records, and whose first count has not ended
 */
public record QuarantineCounts(List<Count> counts, List<String> uncounted) {
  /**
   * The exact figures of one process at one moment.
   *
   * @param values the first of its missing values, by the rows that each would release
   * @param outdated whether the process has run or been acted on since
   */
  public record Count(
      String process,
      long held,
      List<ByCode> codes,
      List<ByValue> values,
      long distinctValues,
      Instant at,
      boolean outdated) {
    Count asOutdated() {
      return new Count(process, held, codes, values, distinctValues, at, true);
    }
  }

  public QuarantineCounts {
    counts = List.copyOf(counts);
    uncounted = List.copyOf(uncounted);
  }

  /** Of one process, or of all for null. */
  public QuarantineCounts of(@Nullable String process) {
    return process == null
        ? this
        : new QuarantineCounts(
            counts.stream().filter(count -> count.process().equals(process)).toList(),
            uncounted.stream().filter(process::equals).toList());
  }

  /** Whether the figures leave out no process. */
  public boolean isComplete() {
    return uncounted.isEmpty();
  }

  /** The moment of the oldest figures that may have changed since. */
  public Optional<Instant> outdatedSince() {
    return counts.stream().filter(Count::outdated).map(Count::at).min(Comparator.naturalOrder());
  }

  /** The held records or, unless it is complete, a number that they exceed. */
  public long held() {
    return counts.stream().mapToLong(Count::held).sum()
        + (long) uncounted.size() * QuarantineCounter.FEW;
  }

  /** Those that hold the most come first. */
  public List<ByCode> codes() {
    return counts.stream()
        .flatMap(count -> count.codes().stream())
        .sorted(Comparator.comparingLong(ByCode::openRows).reversed())
        .toList();
  }

  public long rowsWith(String code) {
    return codes().stream().filter(it -> it.code().equals(code)).mapToLong(ByCode::openRows).sum();
  }

  /** Those that would release the most come first. */
  public List<ByValue> values() {
    return counts.stream()
        .flatMap(count -> count.values().stream())
        .sorted(ByValue.BY_RELEASE)
        .limit(QuarantineCounter.MOST_VALUES)
        .toList();
  }

  public long distinctValues() {
    return counts.stream().mapToLong(Count::distinctValues).sum();
  }
}
