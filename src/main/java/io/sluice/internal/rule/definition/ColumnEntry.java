package io.sluice.internal.rule.definition;

import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.rule.row.Column;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as its entry under the key "columns" describes it. The key and the rules may still
 * change it.
 *
 * @param typed false if its type is invalid; it then counts as text so that reading can go on
 */
record ColumnEntry(Column column, Value key, @Nullable Section options, boolean typed) {

  static ColumnEntry unreadable(String name, Value key) {
    ValueSpec text = ValueSpec.of(ColumnType.TEXT);
    Column column = new Column(name, key.place(), text, false, List.of(), null, null, false);
    return new ColumnEntry(column, key, null, false);
  }

  /** A text column that is known only from being mentioned. */
  static ColumnEntry implied(String name, Value mention) {
    return new ColumnEntry(unreadable(name, mention).column(), mention, null, true);
  }

  /** Refuses the options that only a delivered column can use. */
  void refuseDeliveryOptions(String computedBy) {
    if (options != null) {
      for (Key<?> option : List.of(ColumnKeys.HEADER, ColumnKeys.FORMAT)) {
        options
            .value(option)
            .refuse(
                "\"%s\" is filled by %s, so it takes no %s"
                    .formatted(name(), computedBy, option.name()));
      }
    }
  }

  String name() {
    return column.name();
  }
}
