package io.sluice.internal.load.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads {@code mode}, and refuses the keys that would have no effect, or a harmful one, in it. */
final class ModeKeys {
  private final Section section;
  private final LoadMode mode;
  private final boolean faulty;

  ModeKeys(Section section) {
    Optional<LoadMode> written = section.get("mode").oneOf(LoadMode.class);
    this.section = section;
    this.mode = written.orElse(has(section, "key") ? LoadMode.UPSERT : LoadMode.APPEND);
    this.faulty = written.isEmpty() && section.get("mode").isPresent();
  }

  LoadMode mode() {
    return mode;
  }

  void check() {
    if (mode == LoadMode.UPSERT) {
      needs("key", section.get("mode"), "the mode upsert");
    } else if (mode == LoadMode.REPLACE) {
      needs("together", section.get("mode"), "the mode replace");
    }
    needs("key", section.get("duplicates"), "duplicates");
    needs("key", section.get("version"), "version");
    only(
        LoadMode::removesRows, section.get("maxRemoved"), "maxRemoved is for snapshot and replace");
    only(LoadMode.APPEND::equals, section.get("repeats"), "repeats is for append");
    only(LoadMode.SNAPSHOT::equals, section.get("allowEmpty"), "allowEmpty is for snapshot");
  }

  /** Refuses a value unless the process has another key. */
  void needs(String key, Value value, String what) {
    if (value.isPresent() && !has(section, key)) {
      section.lacks(value.place(), what + " needs \"" + key + "\"", key);
    }
  }

  /** Refuses a value unless the mode fits. */
  void only(Predicate<LoadMode> fits, Value value, String rule) {
    if (value.isPresent() && !faulty && !fits.test(mode)) {
      String name = mode.name().toLowerCase(Locale.ROOT);
      section.lacks(value.place(), rule + ", but the mode is " + name, "mode");
    }
  }

  private static boolean has(Section section, String key) {
    return !section.get(key).items().isEmpty();
  }
}
