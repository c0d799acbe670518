package io.sluice.internal.load;

import io.sluice.internal.load.row.LoadRow;
import java.util.List;

/** What travels in one exchange: some thousands of records, and the pass that they are part of. */
public record LoadChunk(LoadPass pass, List<LoadRow> candidates) {
  @Override
  public String toString() {
    return candidates.size() + " records";
  }
}
