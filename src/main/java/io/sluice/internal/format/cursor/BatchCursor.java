package io.sluice.internal.format.cursor;

import io.sluice.internal.format.RecordBatch;
import io.sluice.internal.format.SourceRecord;

/** A cursor that writes its records straight into a batch, and gets a single one the same way. */
public abstract class BatchCursor implements RowCursor {
  private final RecordBatch single = new RecordBatch();

  @Override
  public abstract void addTo(RecordBatch batch);

  @Override
  public final SourceRecord record() {
    addTo(single);
    return single.takeLast();
  }
}
