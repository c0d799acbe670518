package io.sluice.internal.run.pipeline;

import io.sluice.internal.run.state.Counts;
import java.util.OptionalLong;

/**
 * What a pass has done with a chunk, and what is committed with it.
 *
 * @param position how many records of the delivery are done with; empty if it was not read from one
 */
public record Applied(Counts counts, OptionalLong position) {
  public static final Applied NOTHING = of(Counts.NONE);

  public static Applied of(Counts counts) {
    return new Applied(counts, OptionalLong.empty());
  }

  public static Applied upTo(long position, Counts counts) {
    return new Applied(counts, OptionalLong.of(position));
  }

  @Override
  public String toString() {
    return counts.toString();
  }
}
