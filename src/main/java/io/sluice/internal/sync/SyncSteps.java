package io.sluice.internal.sync;

import io.sluice.internal.run.pipeline.EvaluatedChunk;
import io.sluice.internal.run.pipeline.Pipeline;
import io.sluice.internal.run.pipeline.PipelineSteps;
import io.sluice.internal.sync.push.PushRun;
import io.sluice.internal.sync.tables.RowCopy;
import io.sluice.internal.sync.write.DocumentPass;
import io.sluice.internal.sync.write.MergedChunk;
import org.apache.camel.ExchangeProperty;

/**
 * The steps that the route templates of a sync have besides those of the pipeline, as the bean
 * {@code sluice-sync-steps}.
 */
public final class SyncSteps {
  SyncSteps() {}

  /** Adds the attachments to a chunk of documents. Any other chunk passes unchanged. */
  public EvaluatedChunk<?> fetchAttachments(EvaluatedChunk<?> chunk) {
    return chunk.pass() instanceof DocumentPass pass && chunk.value() instanceof MergedChunk merged
        ? new EvaluatedChunk<>(pass, pass.fetchAttachments(merged), chunk.records())
        : chunk;
  }

  public boolean isPush(@ExchangeProperty(PipelineSteps.PIPELINE) Pipeline pipeline) {
    return pipeline.plan() instanceof PushRun;
  }

  public void send(@ExchangeProperty(PipelineSteps.PIPELINE) Pipeline pipeline) {
    ((PushRun) pipeline.plan()).send();
  }

  public void copy(RowCopy rows) {
    rows.write();
  }
}
