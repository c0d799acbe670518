package io.sluice.internal.operate.listing;

import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.quarantine.record.RefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the status by which an operator filters a list. */
public final class StatusNames {
  private StatusNames() {}

  /** Refuses an unknown status. Null stands for any. */
  public static void require(@Nullable String status, List<String> known) {
    if (status != null && !known.contains(status)) {
      throw new RefusedException(
          "Unknown status \"%s\". %s".formatted(status, Problems.advice(status, known)));
    }
  }
}
