package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.RowContent;
import io.sluice.internal.load.survey.SurveyedRow;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.support.Digests;
import io.sluice.internal.support.ScratchFile;
import java.util.HexFormat;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The slots that many live records share, such as equal faulty rows or the duplicates of one key.
 * Their records are read once and indexed by content, since comparing each delivered row with all
 * of them would take the square of their number.
 */
final class CrowdedSlots {
  /** Up to so many records in a slot are simply compared in turn. */
  static final int FEW = 16;

  private final LoadPlan plan;
  private final ScratchFile.Texts slots;
  private final ScratchFile.Texts records;

  CrowdedSlots(LoadPlan plan, ScratchFile scratch) {
    this.plan = plan;
    slots = scratch.newMap();
    records = scratch.newMap();
  }

  boolean has(@Nullable String slot) {
    return slot != null && slots.has(slot);
  }

  void mark(String slot) {
    slots.add(slot);
  }

  /** Offers a record of a marked slot to be repeated. */
  void add(String slot, HeldRecord record) {
    String id = HexFormat.of().toHexDigits(record.id());
    records.add(prefix(slot, RowContent.gistOf(record, plan)) + id);
  }

  /** The id of the oldest record that a row repeats. Without a key, each is given out once. */
  OptionalLong repeatedBy(LoadRow candidate) {
    String prefix = prefix(candidate.requireSlot(), candidate.gist());
    String entry = records.firstWith(prefix);
    if (entry == null) {
      return OptionalLong.empty();
    }
    if (!candidate.keyed) {
      records.remove(entry);
    }
    return OptionalLong.of(HexFormat.fromHexDigitsToLong(entry.substring(prefix.length())));
  }

  private static String prefix(String slot, String gist) {
    return Digests.of(slot + SurveyedRow.SEPARATOR + gist);
  }
}
