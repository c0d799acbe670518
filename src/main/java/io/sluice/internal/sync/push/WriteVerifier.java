package io.sluice.internal.sync.push;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.mapping.ItemValues;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.merge.FieldMerge;
import io.sluice.internal.sync.state.Agreement;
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

/** Compares the reply to a write with what was sent, since Domino may alter or drop an item. */
final class WriteVerifier {
  private final Job job;
  private final SortedSet<String> altered = new TreeSet<>();

  /**
   * What Domino has made of one write.
   *
   * @param agreed by field, of those that have arrived
   * @param ignored an error for each of the others
   */
  record Result(Map<String, Agreement.Pair> agreed, List<RecordError> ignored) {}

  WriteVerifier(Job job) {
    this.job = job;
  }

  /**
   * Compares the fields at some positions.
   *
   * @param before Domino's value at a position before the write
   */
  Result compare(
      Document reply, MainRow row, List<Integer> sent, IntFunction<@Nullable Object> before) {
    MappedDocument mapped = new MappedDocument(job.plan(), reply);
    Row typed = mapped.row();
    Result result = new Result(new HashMap<>(), new ArrayList<>());
    for (int position : sent) {
      SyncColumn field = job.plan().field(position);
      Object domino = FieldMerge.valueOf(typed, mapped.cells(), position);
      Object sql = row.value(position);
      boolean alike =
          Objects.toString(Agreement.Pair.looseIdentity(domino), "")
                  .equalsIgnoreCase(Objects.toString(Agreement.Pair.looseIdentity(sql), ""))
              || ItemValues.spells(
                  Agreement.Pair.identity(sql), mapped.cells()[position], field.column().type());
      if (!alike
          && field.goesBack()
          && !reply.tooLarge()
          && RowIdentity.same(domino, before.apply(position))) {
        result.ignored().add(ignored(field));
        continue;
      }
      if (field.goesBack()) {
        result
            .agreed()
            .put(
                field.link(),
                new Agreement.Pair(Agreement.Pair.identity(domino), Agreement.Pair.identity(sql)));
      }
      if (!alike) {
        altered.add(field.item());
      }
    }
    return result;
  }

  private static RecordError ignored(SyncColumn field) {
    return new RecordError(
        SyncErrorCodes.REFUSED_BY_DOMINO,
        field.name(),
        "Domino has kept the old value of "
            + field.item()
            + "; the item may be computed or not writable");
  }

  /** Says what the counts would hide. */
  void conclude() {
    if (!altered.isEmpty()) {
      job.run()
          .warn("Domino has stored other values than it was sent in " + String.join(", ", altered));
    }
  }
}
