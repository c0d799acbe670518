package io.sluice.internal.sync.push;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.mapping.DocumentValues;
import io.sluice.internal.sync.mapping.ItemValues;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.ValuePair;
import io.sluice.internal.sync.tables.MainRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Compares the reply to a write with what was sent, since Domino may alter an item or ignore it.
 */
final class WriteVerifier {
  private final SyncMapping mapping;
  private final SortedSet<String> alteredItems = new TreeSet<>();

  /**
   * What Domino has made of one write.
   *
   * @param agreed by field, the values that have arrived
   * @param ignored an error for each value that has not
   */
  record Verification(Map<String, ValuePair> agreed, List<RecordError> ignored) {}

  WriteVerifier(SyncMapping mapping) {
    this.mapping = mapping;
  }

  /**
   * Compares the columns at some positions.
   *
   * @param before gives Domino's value at a position before the write
   */
  Verification compare(
      Document reply, MainRow row, List<Integer> sent, IntFunction<@Nullable Object> before) {
    DocumentValues stored = DocumentValues.of(new MappedDocument(mapping, reply));
    Map<String, ValuePair> agreed = new HashMap<>();
    List<RecordError> ignored = new ArrayList<>();
    for (int position : sent) {
      SyncColumn field = mapping.field(position);
      Object domino = stored.valueAt(position);
      Object sql = row.value(position);
      boolean alike =
          Objects.toString(ValuePair.looseIdentity(domino), "")
                  .equalsIgnoreCase(Objects.toString(ValuePair.looseIdentity(sql), ""))
              || ItemValues.spells(
                  ValuePair.identity(sql), stored.cells()[position], field.column().type());
      if (!alike
          && field.goesBack()
          && !reply.tooLarge()
          && RowIdentity.same(domino, before.apply(position))) {
        ignored.add(
            SyncErrors.refusedByDomino(
                field.name(),
                "Domino has kept the old value of "
                    + field.item()
                    + "; the item may be computed or not writable"));
        continue;
      }
      if (field.goesBack()) {
        agreed.put(field.link(), ValuePair.of(domino, sql));
      }
      if (!alike) {
        alteredItems.add(field.item());
      }
    }
    return new Verification(agreed, ignored);
  }

  /** The items in which Domino has stored another value than it was sent, in any write so far. */
  SortedSet<String> alteredItems() {
    return alteredItems;
  }
}
