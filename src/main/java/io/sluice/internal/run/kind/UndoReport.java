package io.sluice.internal.run.kind;

import io.sluice.internal.run.delivery.DeliveryReport;
import java.util.List;

/**
 * What an undo has done, or in a dry run would do.
 *
 * @param calls the first of the calls that were made from its rows, and cannot be taken back
 * @param allCalls how many those are
 */
public record UndoReport(
    DeliveryReport delivery,
    boolean dryRun,
    Journal.Undone changes,
    List<MadeCall> calls,
    long allCalls) {
  public UndoReport {
    calls = List.copyOf(calls);
  }
}
