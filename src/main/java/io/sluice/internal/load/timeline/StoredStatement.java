package io.sluice.internal.load.timeline;

import io.sluice.internal.load.journal.EntryFormat;
import io.sluice.internal.load.journal.JournalHead;
import io.sluice.internal.support.PackedReader;
import io.sluice.internal.support.PackedWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A statement with the block that it was read from.
 *
 * @param revision as the block has it
 */
record StoredStatement(RowStatement statement, long block, long revision) {
  /** Those of the statements about one row that no revision has replaced. */
  static List<RowStatement> current(List<StoredStatement> all) {
    Map<Long, StoredStatement> latest = new HashMap<>();
    all.stream().filter(it -> it.revision != 0).forEach(it -> latest.put(it.delivery(), it));
    return all.stream()
        .filter(it -> !it.isReplacedBy(latest.get(it.delivery())))
        .map(StoredStatement::statement)
        .toList();
  }

  private boolean isReplacedBy(@Nullable StoredStatement later) {
    return later != null
        && statement.basis() == RowStatement.Basis.LISTED
        && block < later.block
        && revision != later.revision;
  }

  private long delivery() {
    return statement.delivery().id();
  }

  void write(PackedWriter out) {
    out.number(delivery()).text(statement.basis().name()).number(block).number(revision);
    EntryFormat.write(statement.entry(), out);
  }

  static StoredStatement read(PackedReader in, LongFunction<JournalHead> heads) {
    JournalHead delivery = heads.apply(in.number());
    RowStatement.Basis basis = RowStatement.Basis.valueOf(in.text());
    long block = in.number();
    long revision = in.number();
    return new StoredStatement(
        new RowStatement(delivery, basis, EntryFormat.read(in)), block, revision);
  }
}
