package io.sluice.internal.run.inbox;

import io.sluice.internal.run.delivery.FileEnd;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** How long a file that has been taken is watched for a sender that had only stalled. */
public record WatchPeriod(Duration retention) {
  /** Far longer than a connection lives without traffic. */
  public static final Duration SHORTEST = Duration.ofDays(7);

  /** The buffers of programs and protocols are multiples of this. */
  private static final int BLOCK_BYTES = 512;

  /** These need no line end, and are rejected if they are cut. */
  private static final Pattern SELF_DELIMITING =
      Pattern.compile("(?is).*\\.(json|xml|xlsx|parquet|gz|zip)");

  public Duration of(String name, FileEnd end) {
    boolean looksCut =
        end.bytes() % BLOCK_BYTES == 0
            || (end.inMidLine() && !SELF_DELIMITING.matcher(name).matches());
    return looksCut ? longest() : SHORTEST;
  }

  public Duration longest() {
    return Collections.max(List.of(SHORTEST, retention));
  }
}
