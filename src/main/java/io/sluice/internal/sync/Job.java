package io.sluice.internal.sync;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.store.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the parts of one run share. */
record Job(
    Plan plan,
    Run run,
    Domino domino,
    Form form,
    Outage outage,
    Tables tables,
    Agreements agreements,
    ChangeLog changes,
    Force force) {
  SyncDefinition definition() {
    return plan.definition();
  }

  Session session() {
    return run.session();
  }

  /** Shows progress, of which no total is known, and gives up if Sluice is being stopped. */
  void pulse() {
    run.pulse(run.counts().selected(), 0);
  }

  QuarantineWriter ledger() {
    return new QuarantineWriter(run.process(), run.now());
  }

  /** The live records in some slots, by slot. */
  Map<String, HeldRecord> liveIn(List<String> slots) {
    Map<String, HeldRecord> live = new HashMap<>();
    new QuarantineReader(session(), run.process())
        .liveIn(slots)
        .forEach((slot, records) -> live.put(slot, records.get(0)));
    return live;
  }

  /**
   * Changes with whatever makes other rows of the same documents, in the process or in the schema.
   */
  String signature() {
    return Stream.concat(Stream.of(definition().signature()), form.renamedItems().stream())
        .collect(Collectors.joining(" "));
  }
}
