package io.sluice.internal.run.inbox;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.delivery.FileEnd;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * How long a file that would have been deleted is kept for a sender that had only stalled.
 *
 * @param longest for a file that looks cut
 */
public record WatchPeriod(Duration shortest, Duration longest) {
  /** Far longer than a connection lives without traffic. */
  private static final Duration SHORTEST = Duration.ofDays(7);

  /** The buffers of programs and protocols are multiples of this. */
  private static final int BLOCK_BYTES = 512;

  /** These need no line end, and are rejected if they are cut. */
  private static final Pattern SELF_DELIMITING =
      Pattern.compile("(?is).*\\.(json|xml|xlsx|parquet|gz|zip)");

  public static WatchPeriod of(Settings settings) {
    return new WatchPeriod(SHORTEST, Collections.max(List.of(SHORTEST, settings.retention())));
  }

  public Duration of(boolean looksCut) {
    return looksCut ? longest : shortest;
  }

  /** Judges by the first bytes of the content. */
  public static boolean looksCut(String name, Path content, long bytes) {
    return bytes % BLOCK_BYTES == 0
        || (!SELF_DELIMITING.matcher(name).matches()
            && FileEnd.of(content, bytes).map(FileEnd::inMidLine).orElse(true));
  }
}
