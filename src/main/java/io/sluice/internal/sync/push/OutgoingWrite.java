package io.sluice.internal.sync.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.held.SyncSlots;
import io.sluice.internal.sync.state.SyncDirection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Values of a row that are to go to Domino, as the quarantine sees them if they cannot. A deletion
 * has no values.
 *
 * @param id the UNID of the document, or the origin of a new row
 * @param cells by column
 */
record OutgoingWrite(String id, String rowKey, Map<String, Cell> cells) implements Candidate {
  /** The same with only some of the columns. */
  OutgoingWrite only(List<@Nullable String> columns) {
    Map<String, Cell> some = new LinkedHashMap<>(cells);
    some.keySet().retainAll(columns);
    return new OutgoingWrite(id, rowKey, some);
  }

  @Override
  public String slot() {
    return SyncSlots.ofWrite(id);
  }

  @Override
  public String fingerprint() {
    return new HeldDocument(cells, new HeldDocument.Metadata(id, "", false, List.of(), List.of()))
        .encode();
  }

  @Override
  public RecordData data() {
    ObjectNode payload = StrictJson.object();
    cells.forEach((column, cell) -> payload.put(column, cell.text()));
    return new RecordData(
        slot(),
        rowKey,
        SyncDirection.PUSH.source(),
        null,
        payload.toString(),
        fingerprint(),
        null,
        null,
        null);
  }
}
