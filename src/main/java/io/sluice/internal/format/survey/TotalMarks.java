package io.sluice.internal.format.survey;

import io.sluice.internal.format.survey.TotalClassifier.Likelihood;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/** The indexes of the rows that are or may be totals, by their likelihood. */
final class TotalMarks {
  private final Map<Likelihood, BitSet> byLikelihood = new EnumMap<>(Likelihood.class);
  private final BitSet all = new BitSet();
  private final LongStream.Builder lines = LongStream.builder();

  TotalMarks() {
    for (Likelihood likelihood : Likelihood.values()) {
      byLikelihood.put(likelihood, new BitSet());
    }
  }

  /** Marks a row. Rows must be added in their order. */
  void add(int index, long line, Likelihood likelihood) {
    of(likelihood).set(index);
    all.set(index);
    lines.add(line);
  }

  BitSet of(Likelihood likelihood) {
    return Objects.requireNonNull(byLikelihood.get(likelihood));
  }

  void change(Likelihood from, Likelihood to) {
    of(to).or(of(from));
    of(from).clear();
  }

  /** The line of the first certain total, or 0. Call it only once, after the last row. */
  long firstCertainLine() {
    int first = of(Likelihood.CERTAIN).nextSetBit(0);
    return first < 0
        ? 0
        : lines.build().skip(all.get(0, first).cardinality()).findFirst().orElseThrow();
  }
}
