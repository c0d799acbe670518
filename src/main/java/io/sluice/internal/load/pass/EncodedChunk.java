package io.sluice.internal.load.pass;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.column.TypedRows;
import io.sluice.internal.store.dialect.Dialect;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A chunk whose sound rows are ready for the database's bulk path. */
final class EncodedChunk extends AbstractList<LoadRow> implements RandomAccess {
  private final List<LoadRow> rows;
  private final TypedRows sound;

  EncodedChunk(List<LoadRow> validated, LoadPlan plan, Dialect dialect) {
    rows = validated;
    List<Row> typed = new ArrayList<>(rows.size());
    for (LoadRow row : rows) {
      if (row.row.isSound()) {
        typed.add(row.row);
      }
    }
    sound = plan.table().encode(dialect, new TypedRows(typed));
  }

  /**
   * Null unless those are still its sound rows. A row may have failed since, but none has healed.
   */
  @Nullable TypedRows encoded(int soundRows) {
    return soundRows == sound.size() ? sound : null;
  }

  @Override
  public LoadRow get(int index) {
    return rows.get(index);
  }

  @Override
  public Iterator<LoadRow> iterator() {
    return rows.iterator();
  }

  @Override
  public int size() {
    return rows.size();
  }
}
