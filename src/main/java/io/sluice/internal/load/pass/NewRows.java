package io.sluice.internal.load.pass;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.write.TableWriter;
import io.sluice.internal.run.state.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The short way for the chunks of a first load. Rows with new keys have no bearing on each other.
 * So the sound ones are only inserted, and the faulty ones of several chunks wait to be held
 * together, which takes as many statements as holding one.
 */
final class NewRows {
  private final LoadPlan plan;
  private final TableWriter writer;
  private List<LoadRow> faulty = new ArrayList<>();

  NewRows(LoadPlan plan, TableWriter writer) {
    this.plan = plan;
    this.writer = writer;
  }

  /** Returns the counts of the sound rows. If empty, it has done nothing with the chunk. */
  Optional<Counts> tryInsert(List<LoadRow> chunk) {
    List<LoadRow> sound = new ArrayList<>(chunk.size());
    List<LoadRow> others = new ArrayList<>();
    for (LoadRow row : chunk) {
      if (!isPlain(row)) {
        return Optional.empty();
      }
      (row.row.isSound() ? sound : others).add(row);
    }
    if (!writer.tryInsert(sound)) {
      return Optional.empty();
    }
    others.forEach(LoadRow::detach);
    faulty.addAll(others);
    return Optional.of(Counts.of(sound.size(), sound.size(), 0, 0, 0));
  }

  private boolean isPlain(LoadRow row) {
    return (row.keyIsNew || !plan.hasKey() || !(row.keyed || row.row.isSound()))
        && row.fate == LoadRow.Fate.OPEN
        && !row.deletes
        && row.match.isEmpty()
        && row.row.warnings().isEmpty();
  }

  int waiting() {
    return faulty.size();
  }

  /** Hands over the rows that wait to be held. */
  List<LoadRow> takeFaulty() {
    List<LoadRow> taken = faulty;
    faulty = new ArrayList<>();
    return taken;
  }
}
