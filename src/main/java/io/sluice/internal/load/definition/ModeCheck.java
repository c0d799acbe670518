package io.sluice.internal.load.definition;

import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import java.util.Locale;
import java.util.Optional;

/** Reads a load's {@code mode}, and refuses keys that would be useless or harmful in that mode. */
final class ModeCheck {
  private final Section load;
  private final LoadMode mode;
  private final boolean invalid;

  ModeCheck(Section load) {
    Optional<LoadMode> written = load.get(LoadKeys.MODE);
    this.load = load;
    this.mode =
        written.orElse(namesColumns(load, LoadKeys.KEY) ? LoadMode.UPSERT : LoadMode.APPEND);
    this.invalid = written.isEmpty() && load.has(LoadKeys.MODE);
  }

  LoadMode mode() {
    return mode;
  }

  /** Checks the top-level keys. */
  void check() {
    if (mode == LoadMode.UPSERT) {
      needs(LoadKeys.KEY, load.value(LoadKeys.MODE), "the mode upsert");
    } else if (mode == LoadMode.REPLACE) {
      needs(LoadKeys.TOGETHER, load.value(LoadKeys.MODE), "the mode replace");
    }
    needs(LoadKeys.KEY, load.value(LoadKeys.DUPLICATES), "duplicates");
    needs(LoadKeys.KEY, load.value(LoadKeys.VERSION), "version");
    needs(LoadKeys.KEY, load.value(LoadKeys.HISTORY), "history");
    Optional<Value> snapshots =
        load.get(LoadKeys.FILE)
            .map(file -> file.value(FileSourceReader.SNAPSHOT))
            .filter(Value::isPresent);
    snapshots.ifPresent(
        value -> needsKeyAndMode(mode == LoadMode.UPSERT, value, "file.snapshot", "upsert"));
    needsKeyAndMode(
        mode == LoadMode.UPSERT || mode == LoadMode.SNAPSHOT,
        load.value(LoadKeys.DELETE_WHEN),
        "deleteWhen",
        "upsert and snapshot");
    onlyIf(
        mode.removesRows() || snapshots.isPresent() || load.has(LoadKeys.DELETE_WHEN),
        load.value(LoadKeys.MAX_REMOVED),
        "maxRemoved is for snapshot and replace");
    onlyIf(mode == LoadMode.APPEND, load.value(LoadKeys.REPEATS), "repeats is for append");
    onlyIf(
        mode == LoadMode.SNAPSHOT || snapshots.isPresent(),
        load.value(LoadKeys.ALLOW_EMPTY),
        "allowEmpty is for snapshot");
  }

  private void needsKeyAndMode(boolean modeFits, Value value, String what, String modes) {
    needs(LoadKeys.KEY, value, what);
    onlyIf(modeFits || !load.has(LoadKeys.MODE), value, what + " is for " + modes);
  }

  /** Refuses a written value unless the given key names at least one column. */
  void needs(Key<Value> columns, Value value, String what) {
    if (value.isPresent() && !namesColumns(load, columns)) {
      load.reportMissing(value.place(), what + " needs \"" + columns.name() + "\"", columns);
    }
  }

  /** Refuses a written value unless the mode fits it. */
  void onlyIf(boolean modeFits, Value value, String rule) {
    if (value.isPresent() && !invalid && !modeFits) {
      String name = mode.name().toLowerCase(Locale.ROOT);
      load.reportMissing(value.place(), rule + ", but the mode is " + name, LoadKeys.MODE);
    }
  }

  private static boolean namesColumns(Section load, Key<Value> columns) {
    return !load.get(columns).items().isEmpty();
  }
}
