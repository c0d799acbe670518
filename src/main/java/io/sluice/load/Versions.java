package io.sluice.load;

import io.sluice.quarantine.HeldRecord;
import io.sluice.rule.Row;
import io.sluice.rule.Validator;
import io.sluice.store.Identity;
import io.sluice.store.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code version}: a row that is older than what is known of its key undoes nothing. */
final class Versions {
  private final Plan plan;
  private final Session session;
  private final Validator validator;
  private final int position;

  Versions(Plan plan, Session session, Validator validator, String column) {
    this.plan = plan;
    this.session = session;
    this.validator = validator;
    position = plan.columns().names().indexOf(column);
  }

  void apply(List<Candidate> chunk) {
    List<Candidate> dated =
        chunk.stream()
            .filter(c -> c.keyed && c.fate == Candidate.Fate.OPEN && versionOf(c.row) != null)
            .toList();
    List<@Nullable Object @Nullable []> rows =
        plan.table().fetch(session, dated.stream().map(c -> c.row.values()).toList());
    Map<String, Object> loaded = new HashMap<>();
    Map<String, Object> held = new HashMap<>();
    for (int i = 0; i < dated.size(); i++) {
      Candidate candidate = dated.get(i);
      String slot = candidate.requireSlot();
      @Nullable Object[] stored = rows.get(i);
      raise(loaded, slot, stored == null ? null : stored[position]);
      candidate.rivals.forEach(rival -> raise(held, slot, versionOf(rival)));
      Object version = versionOf(candidate.row);
      candidate.spares = isBelow(version, held.get(slot));
      if (isBelow(version, loaded.get(slot)) || (candidate.spares && !candidate.row.isSound())) {
        candidate.fate = Candidate.Fate.STALE;
      } else {
        raise(candidate.row.isSound() ? loaded : held, slot, version);
      }
    }
  }

  private @Nullable Object versionOf(Row row) {
    return row.values()[position];
  }

  private @Nullable Object versionOf(HeldRecord record) {
    Row row = Candidate.of(record, plan).row;
    if (!plan.columns().get(position).delivered()) {
      validator.validate(List.of(row));
    }
    return versionOf(row);
  }

  private static void raise(Map<String, Object> highest, String slot, @Nullable Object version) {
    if (version != null) {
      highest.merge(slot, version, (a, b) -> isBelow(a, b) ? b : a);
    }
  }

  static boolean isBelow(@Nullable Object version, @Nullable Object other) {
    return version != null && other != null && Identity.compare(version, other) < 0;
  }
}
