package io.sluice.internal.load.timeline;

import io.sluice.internal.quarantine.RecordRevisions.Standing;
import io.sluice.internal.support.PackedReader;
import io.sluice.internal.support.PackedWriter;
import io.sluice.internal.support.SpillingGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that is known about the rows that a revision may touch, gathered by their slots. */
final class RowFacts implements AutoCloseable {
  private static final int ITEMS = 5000;
  private static final int STATEMENT = 0;
  private static final int RECORD = 1;
  private static final int STORED = 2;

  private final SpillingGroups items = new SpillingGroups();
  private final PackedWriter out = new PackedWriter();

  /**
   * What is known about one slot.
   *
   * @param stored the table's rows, where the table has been read
   */
  record OfSlot(
      String slot,
      List<RowStatement> statements,
      List<Standing> records,
      List<@Nullable Object[]> stored) {
    /** A row that has the slot's key, if the slot is one. */
    Optional<@Nullable Object[]> key() {
      return Optional.ofNullable(
          statements.isEmpty()
              ? stored.stream().findFirst().orElse(null)
              : statements.get(0).entry().row());
    }
  }

  void add(String slot, StoredStatement statement) {
    statement.write(out.number(STATEMENT));
    items.add(slot, out.take());
  }

  void add(Standing record) {
    items.add(
        record.slot(),
        out.number(RECORD)
            .number(record.id())
            .text(record.group())
            .number(record.delivery())
            .number(record.closedBy())
            .take());
  }

  void addStored(String slot, @Nullable Object[] row) {
    items.add(slot, out.number(STORED).row(row).take());
  }

  void forEachBatch(Revision revision, Consumer<List<OfSlot>> visitor) {
    items.forEachBatch(
        ITEMS,
        batch ->
            visitor.accept(
                batch.entrySet().stream()
                    .map(it -> read(it.getKey(), it.getValue(), revision))
                    .toList()));
  }

  private static OfSlot read(String slot, List<PackedReader> all, Revision revision) {
    List<StoredStatement> statements = new ArrayList<>(2);
    List<Standing> records = new ArrayList<>(0);
    List<@Nullable Object[]> stored = new ArrayList<>(0);
    for (PackedReader in : all) {
      switch (in.count()) {
        case STATEMENT -> statements.add(StoredStatement.read(in, revision::head));
        case RECORD ->
            records.add(new Standing(in.number(), slot, in.text(), in.number(), in.number()));
        default -> stored.add(Objects.requireNonNull(in.row()));
      }
    }
    return new OfSlot(slot, StoredStatement.current(statements), records, stored);
  }

  @Override
  public void close() {
    items.close();
  }
}
