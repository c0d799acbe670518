package io.sluice.internal.load.model;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.store.jdbc.SqlValues;
import java.util.Set;
import java.util.stream.Collectors;

/** One combination of the keys that decide what becomes of a row. */
record Shape(LoadMode mode, Set<Option> options) {
  enum Option {
    KEY("key: [id]"),
    TOGETHER("together: [doc]"),
    VERSION("version: v"),
    HOLD_DUPLICATES("duplicates: hold"),
    OWN_PARENT("");

    private final String yaml;

    Option(String yaml) {
      this.yaml = yaml;
    }
  }

  static Shape of(LoadMode mode, Option... options) {
    return new Shape(mode, Set.of(options));
  }

  boolean has(Option option) {
    return options.contains(option);
  }

  /** The changed file has the columns in another order, and reads one from another header. */
  String yaml(String process, boolean changed) {
    return """
        mode: %s
        %s
        columns: {%s}
        rules:
          UNKNOWN: {lookup: ref, match: {name: name}}
          %s
        """
        .formatted(
            SqlValues.word(mode)
                + (mode == LoadMode.SNAPSHOT ? "\nallowEmpty: true" : "")
                + (mode.removesRows() ? "\nmaxRemoved: 100%" : ""),
            options.stream().map(option -> option.yaml).collect(Collectors.joining("\n")),
            changed
                ? "name: text, boss: {type: integer, header: chief}, v: integer, doc: integer, id: integer"
                : "id: integer, doc: integer, v: integer, boss: integer, name: text",
            has(Option.OWN_PARENT) ? "NO_BOSS: {parent: " + process + ", match: {boss: id}}" : "");
  }
}
