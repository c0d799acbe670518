package io.sluice.internal.sync;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.store.Session;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoFailures;
import io.sluice.internal.sync.domino.FormSchema;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.RemovalOverride;
import io.sluice.internal.sync.tables.SyncTables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the parts of one run share. */
public record Job(
    SyncMapping plan,
    Run run,
    DominoClient domino,
    FormSchema form,
    DominoFailures outage,
    SyncTables tables,
    AgreementStore agreements,
    ChangeLog changes,
    RemovalOverride force) {
  public SyncDefinition definition() {
    return plan.definition();
  }

  public Session session() {
    return run.session();
  }

  /** Shows progress, of which no total is known, and gives up if Sluice is being stopped. */
  public void pulse() {
    run.pulse(run.counts().selected(), 0);
  }

  public QuarantineWriter ledger() {
    return new QuarantineWriter(run.process(), run.now());
  }

  /** The live records in some slots, by slot. */
  public Map<String, HeldRecord> liveIn(List<String> slots) {
    Map<String, HeldRecord> live = new HashMap<>();
    new QuarantineReader(session(), run.process())
        .liveIn(slots)
        .forEach((slot, records) -> live.put(slot, records.get(0)));
    return live;
  }

  /**
   * Changes with whatever makes other rows of the same documents, in the process or in the schema.
   */
  public String signature() {
    return Stream.concat(Stream.of(definition().signature()), form.renamedItems().stream())
        .collect(Collectors.joining(" "));
  }
}
