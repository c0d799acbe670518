package io.sluice.internal.sync.merge;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.store.Session;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.held.ConflictDecisions;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.held.SyncSlots;
import io.sluice.internal.sync.mapping.DocumentValues;
import io.sluice.internal.sync.mapping.ItemValues;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.SyncDirection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A merged document as the quarantine sees it: how it is stored, and when it is the same as the
 * record in its slot.
 */
public record DocumentCandidate(
    SyncMapping mapping, MatchedDocument document, FieldMerge merge, SyncDirection direction)
    implements Candidate {
  /** Numbers are compared by value, since 5 may come as 5.0. */
  private static final Comparator<JsonNode> BY_VALUE =
      (a, b) ->
          a.isNumber() && b.isNumber()
              ? a.decimalValue().compareTo(b.decimalValue())
              : a.equals(b) ? 0 : 1;

  @Override
  public String slot() {
    return SyncSlots.ofDocument(document.unid());
  }

  @Override
  public RecordData data() {
    DocumentValues values = document.values();
    ObjectNode payload = StrictJson.object().put("@unid", document.unid());
    payload.setAll(document.document().items());
    return new RecordData(
        slot(),
        mapping.rowKey(values.row().values(), document.unid()),
        direction.source(),
        null,
        payload.toString(),
        fingerprint(),
        values.isFixed() ? content(values.cells()).encode() : null,
        null,
        null);
  }

  @Override
  public String fingerprint() {
    return content(document.mapped().cells()).encode();
  }

  /**
   * For a document that has passed. It releases its record if it is the same version or owes its
   * success to a fix, and supersedes any other.
   */
  public Match matchWhenSound() {
    return match(record -> document.values().isFixed() || isHeldInThisVersion(record));
  }

  /**
   * For a document that has failed. It keeps its record if its content is the same. So it does if a
   * conflict is settled and only something else is wrong now, since a new record would lose that
   * decision.
   */
  public Match matchWhenFailed(Session session) {
    return match(
        record ->
            record.data().content().equals(fingerprint())
                || (merge.conflicts().isEmpty()
                    && isHeldInThisVersion(record)
                    && ConflictDecisions.conflictOf(session, record)
                        .map(ConflictDecisions.Conflict::settled)
                        .isPresent()));
  }

  private Match match(Predicate<HeldRecord> isSame) {
    return Match.among(slot(), Stream.ofNullable(document.record()).toList(), isSame).asRecheck();
  }

  private boolean isHeldInThisVersion(HeldRecord record) {
    return record.isHeld() && HeldDocument.of(record).isVersionOf(document.document());
  }

  /**
   * Whether it has the values of a record. A new column does not count, nor a save that changes no
   * mapped item.
   */
  boolean isUnchangedSince(HeldRecord record) {
    HeldDocument then = HeldDocument.decode(record.data().content());
    HeldDocument now = content(document.mapped().cells());
    return then.metadata().selected() == now.metadata().selected()
        && then.metadata().fromSql().equals(now.metadata().fromSql())
        && then.metadata().conflicts().equals(now.metadata().conflicts())
        && (then.isVersionOf(document.document())
            || hasItemsOf(StrictJson.tree(record.data().payload())))
        && mapping.definition().fields().stream().allMatch(field -> hasSameCell(field, then, now));
  }

  private static boolean hasSameCell(SyncColumn field, HeldDocument then, HeldDocument now) {
    Cell held = then.cells().get(field.name());
    Cell cell = now.cells().get(field.name());
    return held == null || cell == null || ItemValues.isAsHeld(cell, held, field.column().type());
  }

  /**
   * Equal items prove nothing if the sync has attachments, or if the document was a replication
   * conflict.
   */
  private boolean hasItemsOf(JsonNode payload) {
    return mapping.definition().attachments().isEmpty()
        && !payload.has(Document.CONFLICT)
        && mapping.definition().items().stream()
            .allMatch(item -> payload.path(item).equals(BY_VALUE, document.document().item(item)));
  }

  /**
   * Whether this very version is held as a replication conflict. Only one of the modes may show
   * that.
   */
  boolean isHeldAsReplicationConflict() {
    HeldRecord record = document.record();
    return record != null
        && isHeldInThisVersion(record)
        && StrictJson.tree(record.data().payload()).has(Document.CONFLICT);
  }

  private HeldDocument content(Cell[] cells) {
    List<String> fromSql = merge.fromSql().stream().mapToObj(i -> mapping.field(i).name()).toList();
    return new HeldDocument(
        mapping.byName(
            i -> merge.fromSql().get(i) ? requireNonNull(document.row()).cell(i) : cells[i]),
        new HeldDocument.Metadata(
            document.unid(),
            document.document().version(),
            document.selected(),
            fromSql,
            merge.conflicts()));
  }
}
