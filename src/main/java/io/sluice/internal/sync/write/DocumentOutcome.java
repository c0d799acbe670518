package io.sluice.internal.sync.write;

import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.state.Agreement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has become of one document in SQL.
 *
 * @param released whether it has come out of the quarantine
 * @param agreement the one that is stored for it now
 */
public record DocumentOutcome(
    MergedDocument merged, RecordOutcome outcome, boolean released, @Nullable Agreement agreement) {
  public String unid() {
    return merged.unid();
  }

  /** The positions of the columns whose values are to go to Domino. */
  public List<Integer> outgoing() {
    return merged.isWritable() ? merged.merge().outgoing() : List.of();
  }

  public boolean isToBeDeleted() {
    return merged.action() == MergedDocument.Action.DELETE;
  }
}
