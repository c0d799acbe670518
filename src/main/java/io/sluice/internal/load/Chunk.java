package io.sluice.internal.load;

import java.util.List;

/** What travels in one exchange: some thousands of records, and the pass that they are part of. */
public record Chunk(Pass pass, List<Candidate> candidates) {
  @Override
  public String toString() {
    return candidates.size() + " records";
  }
}
