package io.sluice.run;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells when a file has been left alone for long enough. */
final class Stability {
  private final Duration quiet;
  private Map<String, Sighting> earlier = Map.of();
  private Map<String, Sighting> latest = new HashMap<>();
  private Instant earlierLook = Instant.MIN;
  private Instant latestLook = Instant.MIN;

  private record Sighting(DataFile file, Instant unchangedSince) {}

  Stability(Duration quiet) {
    this.quiet = quiet;
  }

  /** To be called before each look at the whole folder. */
  void beginLook() {
    earlier = latest;
    latest = new HashMap<>();
    earlierLook = latestLook;
    latestLook = Instant.now();
  }

  boolean isStable(DataFile file) {
    Instant now = Instant.now();
    Sighting sighting = earlier.get(file.name());
    if (sighting == null) {
      // A file server's clock may be wrong, but what the look before did not see is not older.
      Instant last = Collections.max(List.of(file.touched(), file.modified(), earlierLook));
      sighting = new Sighting(file, last.isAfter(now) ? now : last);
    } else if (!sighting.file().equals(file)) {
      sighting = new Sighting(file, now);
    }
    latest.put(file.name(), sighting);
    return !sighting.unchangedSince().plus(quiet).isAfter(now);
  }
}
