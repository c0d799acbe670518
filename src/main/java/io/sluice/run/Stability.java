package io.sluice.run;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Tells when a file has been left alone for long enough. It goes by the file system's clock. */
final class Stability {
  private final Duration quiet;
  private Map<String, Sighting> earlier = Map.of();
  private Map<String, Sighting> latest = new HashMap<>();

  private record Sighting(DataFile file, Instant unchangedSince) {}

  Stability(Duration quiet) {
    this.quiet = quiet;
  }

  boolean isStable(DataFile file) {
    Instant now = Instant.now();
    Sighting sighting = earlier.get(file.name());
    if (sighting == null) {
      Instant last = file.touched().isAfter(file.modified()) ? file.touched() : file.modified();
      sighting = new Sighting(file, last.isAfter(now) ? now : last);
    } else if (!sighting.file().equals(file)) {
      sighting = new Sighting(file, now);
    }
    latest.put(file.name(), sighting);
    return !sighting.unchangedSince().plus(quiet).isAfter(now);
  }

  /** To be called after each look at the whole folder. */
  void forgetWhatIsGone() {
    earlier = latest;
    latest = new HashMap<>();
  }
}
