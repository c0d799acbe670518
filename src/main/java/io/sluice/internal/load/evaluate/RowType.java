package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.RowContent;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Matched;
import io.sluice.internal.quarantine.RecordType;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.rule.row.Row;
import java.util.List;

/** How the rows of a load are read back from the quarantine, and when one is a repeat. */
public record RowType(LoadPlan plan, LoadValidator validator) implements RecordType<LoadRow> {
  @Override
  public LoadRow restore(HeldRecord held) {
    return LoadRow.of(held, plan);
  }

  @Override
  public String fingerprint(RecordData held) {
    return RowContent.fingerprintOf(held, plan);
  }

  /**
   * Each row keeps its place in the delivery and its delivered cells, and gets the fixed values.
   */
  @Override
  public List<LoadRow> applyFixes(List<Matched<LoadRow>> repeats) {
    repeats.forEach(it -> it.candidate().row = fixedRow(it.candidate(), it.match()));
    List<LoadRow> fixed = repeats.stream().map(Matched::candidate).toList();
    validator.validate(fixed);
    return fixed;
  }

  private Row fixedRow(LoadRow repeat, Match match) {
    repeat.match = match;
    return restore(repeat.renamedRecord().orElse(match.requireRecord())).row;
  }

  @Override
  public boolean knowsRepeats() {
    return plan.knowsRepeats();
  }

  @Override
  public boolean laterWins() {
    return plan.definition().version() == null && !plan.picksWinners();
  }
}
