package io.sluice.internal.load.timeline;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.journal.JournalEntry;
import io.sluice.internal.load.journal.JournalEntry.Action;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.support.ScratchFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which deliveries of a {@code replace} have had which groups. In other modes it knows none. */
final class GroupCover {
  private static final String HELD = "held";
  private static final String LOADED = "loaded";
  private static final String OUTDATED = "outdated";
  private static final List<String> RANKS = List.of(HELD, LOADED, OUTDATED);

  private final LoadPlan plan;
  private final ScratchFile.Texts groups;

  GroupCover(LoadPlan plan, ScratchFile scratch) {
    this.plan = plan;
    groups = scratch.newMap();
  }

  void note(RowStatement statement) {
    JournalEntry entry = statement.entry();
    @Nullable Object[] row = entry.after();
    if (row != null && plan.mode() == LoadMode.REPLACE) {
      boolean loads = entry.applied() || statement.basis() == RowStatement.Basis.LATE;
      String written = loads ? LOADED : OUTDATED;
      note(statement.delivery().id(), row, entry.action() == Action.HOLD ? HELD : written);
    }
  }

  void noteLoaded(long delivery, @Nullable Object[] row) {
    if (plan.mode() == LoadMode.REPLACE) {
      note(delivery, row, LOADED);
    }
  }

  private void note(long delivery, @Nullable Object[] row, String how) {
    String key = prefixOf(plan.groupOf(row)) + delivery;
    if (RANKS.indexOf(how) > RANKS.indexOf(Objects.toString(groups.get(key), ""))) {
      groups.put(key, how);
    }
  }

  /** The ids of the deliveries that have replaced the stored rows of a group. */
  List<Long> replacing(String group) {
    return find(group, LOADED::equals);
  }

  /** The ids of those that have superseded its held records. */
  List<Long> superseding(String group) {
    return find(group, how -> !how.equals(OUTDATED));
  }

  private List<Long> find(String group, Predicate<String> test) {
    if (groups.isEmpty() || group.isEmpty()) {
      return List.of();
    }
    List<Long> found = new ArrayList<>();
    String prefix = prefixOf(group);
    groups.forEach(
        prefix,
        (key, how) -> {
          if (test.test(how)) {
            found.add(Long.valueOf(key.substring(prefix.length())));
          }
        });
    return found;
  }

  private static String prefixOf(String group) {
    return group.length() + " " + group + " ";
  }
}
