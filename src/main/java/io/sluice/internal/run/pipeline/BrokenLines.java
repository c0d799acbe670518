package io.sluice.internal.run.pipeline;

import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.run.delivery.Continuation;
import java.util.List;

/** Supersedes the record of a last line that was cut off, when its file has come again whole. */
final class BrokenLines {
  private BrokenLines() {}

  static void supersede(Run run) {
    Continuation whole = run.continuation().orElse(null);
    Long line = whole == null ? null : whole.cutLine();
    if (whole == null || line == null) {
      return;
    }
    List<Long> records =
        new QuarantineReader(run.session(), run.process())
            .at(whole.earlier(), line).stream().map(HeldRecord::id).toList();
    Quarantine quarantine = run.quarantine();
    RecordErrors.of(run.session(), records)
        .forEach(
            (id, errors) -> {
              if (errors.stream().anyMatch(it -> it.error().code().equals(Columns.MALFORMED_ROW))) {
                quarantine.supersede(id);
              }
            });
    if (quarantine.pending() > 0) {
      run.lock();
      quarantine.write();
    }
  }
}
