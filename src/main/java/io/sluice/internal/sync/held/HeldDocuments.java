package io.sluice.internal.sync.held;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.index.HeldSelection;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.store.Session;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the documents that a sync has in the quarantine. */
public record HeldDocuments(Session session, String process) {

  /** The live records of some documents, by UNID. A document has at most one. */
  public Map<String, HeldRecord> liveOf(Collection<String> unids) {
    Map<String, String> unidsBySlot = new HashMap<>();
    unids.forEach(unid -> unidsBySlot.put(SyncSlots.ofDocument(unid), unid));
    Map<String, HeldRecord> live = new HashMap<>();
    new QuarantineReader(session, process)
        .liveIn(unidsBySlot.keySet())
        .forEach(
            (slot, records) -> live.put(requireNonNull(unidsBySlot.get(slot)), records.get(0)));
    return live;
  }

  /** The records of the documents that are held, oldest first, in pages of at most a size. */
  public Source<HeldRecord> held(int pageSize) {
    return held(pageSize, HeldSelection.all());
  }

  /** The same, but only the selected ones. */
  public Source<HeldRecord> held(int pageSize, HeldSelection selection) {
    return Source.ofHeld(session, process, pageSize, selection)
        .map(page -> page.stream().filter(SyncSlots::isDocument).toList());
  }

  public List<RecordError> openErrorsOf(HeldRecord record) {
    return RecordErrors.openOf(session, List.of(record.id())).getOrDefault(record.id(), List.of());
  }
}
