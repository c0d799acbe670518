package io.sluice.internal.sync.merge;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.held.DocumentFixes;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.held.HeldDocuments;
import io.sluice.internal.sync.held.SyncSlots;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.SyncDirection;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.RestoredNewRows;
import io.sluice.internal.sync.tables.SyncTables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is stored about each document of a chunk. Its row is sought by its UNID, else by its
 * origin, else by its key.
 */
public final class RowMatcher {
  private final SyncMapping mapping;
  private final SyncTables tables;
  private final HeldDocuments held;
  private final DocumentFixes fixes;
  private final Map<String, String> origins;

  /**
   * The slots and keys that a first sync has seen, which spares it the lookups of all others. Null
   * if the run did not start with nothing stored.
   */
  private @Nullable SlotFilter seen;

  /**
   * Prepares the matching for one run.
   *
   * @param origins by UNID, the origins of documents that are known to have been created for rows
   */
  public RowMatcher(Run run, SyncMapping mapping, SyncTables tables, Map<String, String> origins) {
    this.mapping = mapping;
    this.tables = tables;
    this.origins = origins;
    held = new HeldDocuments(run.session(), run.process());
    fixes = new DocumentFixes(mapping);
    // A push stores agreements for the documents that it creates, which the filter would not see.
    if (SyncDirection.of(run) == SyncDirection.PULL
        && tables.main().isEmpty()
        && tables.agreements().isEmpty()) {
      seen = new SlotFilter();
      new QuarantineReader(run.session(), run.process()).forEachLiveSlot(seen::add);
    }
  }

  /** Whether anything may be stored for a document's slot or a key. From now on that is so. */
  private boolean mayBeKnown(String name) {
    if (seen == null || seen.mayHave(name)) {
      return true;
    }
    seen.add(name);
    return false;
  }

  /**
   * Matches documents with different UNIDs, and keeps their order.
   *
   * @param selected whether they are known to meet {@code select}; if not, each counts as it did
   *     before
   */
  public List<MatchedDocument> match(List<MappedDocument> documents, boolean selected) {
    Map<String, MatchedDocument> chunk = byUnid(documents, selected);
    if (mapping.definition().back().creates()) {
      byOrigin(chunk.values()).forEach(found -> chunk.put(found.unid(), found));
    }
    byKey(chunk).forEach(found -> chunk.put(found.unid(), found));
    if (mapping.definition().back().deletes()) {
      withDeletedRows(chunk.values()).forEach(found -> chunk.put(found.unid(), found));
    }
    return List.copyOf(chunk.values());
  }

  private Map<String, MatchedDocument> byUnid(List<MappedDocument> documents, boolean selected) {
    // Someone else may add rows during a first sync, which documents must then find by their keys.
    if (seen != null && tables.hasNewRows()) {
      seen = null;
    }
    List<String> known =
        documents.stream()
            .map(MappedDocument::unid)
            .filter(unid -> mayBeKnown(SyncSlots.ofDocument(unid)))
            .toList();
    Map<String, HeldRecord> records = held.liveOf(known);
    Map<String, MainRow> rows = tables.rowsOf(known);
    Map<String, Agreement> agreed = tables.agreements().of(known);
    Map<String, MatchedDocument> chunk = new LinkedHashMap<>();
    for (MappedDocument document : documents) {
      HeldRecord record = records.get(document.unid());
      MainRow row = rows.get(document.unid());
      Agreement agreement = agreed.get(document.unid());
      chunk.put(
          document.unid(),
          new MatchedDocument(
              fixes.apply(document, record),
              record,
              agreement,
              selected || wasSelected(record, agreement, row),
              RowMatch.byUnid(row, agreement),
              StoredDependents.NONE));
    }
    return chunk;
  }

  private static boolean wasSelected(
      @Nullable HeldRecord record, @Nullable Agreement agreement, @Nullable MainRow row) {
    if (record != null && record.isHeld()) {
      return HeldDocument.of(record).metadata().selected();
    }
    return agreement != null ? agreement.active() : row != null && row.isActive();
  }

  /**
   * Returns the documents that were created for rows, and whose replies were lost or whose rows
   * have been restored.
   */
  private List<MatchedDocument> byOrigin(Collection<MatchedDocument> chunk) {
    Map<String, MatchedDocument> marked = new HashMap<>();
    for (MatchedDocument document : chunk) {
      String origin = originOf(document.document());
      if (origin != null && document.row() == null) {
        marked.merge(origin, document, (first, next) -> first.agreement() == null ? first : next);
      }
    }
    Map<String, MatchedDocument> unknown = new HashMap<>(marked);
    unknown.values().removeIf(document -> document.agreement() != null);
    tables.agreements().attemptedAmong(List.copyOf(unknown.keySet())).forEach(unknown::remove);
    new RestoredNewRows(mapping.definition(), tables)
        .doubtAmong(unknown.keySet(), new UnknownCreates(mapping, unknown.values()));
    Map<String, Agreement> attempts = tables.agreements().of(List.copyOf(marked.keySet()));
    Map<String, MainRow> rows = tables.newRowsOf(attempts.keySet());
    List<MatchedDocument> found = new ArrayList<>();
    attempts.forEach(
        (origin, attempt) -> {
          MatchedDocument document = requireNonNull(marked.get(origin));
          if (attempt.isInDoubt() ? rows.containsKey(origin) : document.agreement() == null) {
            found.add(document.with(RowMatch.byOrigin(rows.get(origin), attempt, origin)));
          }
        });
    return found;
  }

  /**
   * Anyone may have written into the origin item, so its value counts only if it has the form of an
   * origin.
   */
  private @Nullable String originOf(Document document) {
    JsonNode item = document.item(mapping.definition().back().originItem());
    String origin = (item.isArray() ? item.path(0) : item).asText("");
    return !origin.isEmpty() && origin.matches("[0-9a-f-]{36}")
        ? origin
        : origins.get(document.unid());
  }

  /**
   * Returns the documents whose keys other rows have. For each key, one of them may take such a row
   * over.
   */
  private List<MatchedDocument> byKey(Map<String, MatchedDocument> chunk) {
    Map<String, List<MatchedDocument>> seeking = new LinkedHashMap<>();
    List<@Nullable Object[]> keys = new ArrayList<>();
    for (MatchedDocument document : chunk.values()) {
      @Nullable Object[] values = document.values().row().values();
      String key = mapping.keyOf(values);
      MainRow row = document.row();
      if (key != null && (row == null || !row.isActiveWithKey(mapping, key))) {
        if (!seeking.containsKey(key) && mayBeKnown(key)) {
          keys.add(values);
        }
        seeking.computeIfAbsent(key, any -> new ArrayList<>()).add(document);
      }
    }
    Map<@Nullable String, List<MainRow>> holders = new HashMap<>();
    for (MainRow row : tables.rowsWithKeyOf(keys)) {
      holders.computeIfAbsent(mapping.keyOf(row.values()), any -> new ArrayList<>()).add(row);
    }
    List<MatchedDocument> found = new ArrayList<>();
    seeking.forEach(
        (key, documents) -> {
          List<MainRow> rows = holders.get(key);
          if (rows != null) {
            found.addAll(meetKeyHolders(documents, rows, chunk.keySet()));
          }
        });
    return found;
  }

  /**
   * Of several documents with one key and no row, the first sound one gets the chance to take a row
   * over.
   */
  private List<MatchedDocument> meetKeyHolders(
      List<MatchedDocument> documents, List<MainRow> rows, Set<String> inChunk) {
    String first =
        documents.stream()
            .filter(document -> document.row() == null)
            .min(
                Comparator.comparing(
                    document ->
                        !document.mapped().errors().isEmpty()
                            || !document.values().row().isSound()))
            .map(MatchedDocument::unid)
            .orElse("");
    return documents.stream()
        .map(document -> document.with(document.match().withKeyHolders(rows)))
        .map(
            document ->
                document.unid().equals(first)
                    ? document.with(takeFreeRow(document, inChunk))
                    : document)
        .toList();
  }

  /** A row is free if it has no document, or if its document is deleted or no longer selected. */
  private RowMatch takeFreeRow(MatchedDocument document, Set<String> inChunk) {
    RowMatch match = document.match();
    List<MainRow> rows = match.keyHolders();
    List<MainRow> unpaired = rows.stream().filter(row -> row.unid() == null).toList();
    if (unpaired.size() > 1) {
      return match.withError(
          mapping.duplicateKey(document.values().row(), "is that of " + unpaired.size() + " rows"));
    } else if (unpaired.size() == 1) {
      return match.takingOver(unpaired.get(0), match.base());
    }
    MainRow row = rows.get(0);
    boolean free = rows.size() == 1 && !row.isActive() && !inChunk.contains(row.unid());
    return document.selected() && free ? takeDeactivatedRow(document, row) : match;
  }

  /**
   * The values that the row has from its former document give way. Those that it has from SQL were
   * meant for that document, so they have to be sent there first, and are then compared as at first
   * sight.
   */
  private RowMatch takeDeactivatedRow(MatchedDocument document, MainRow row) {
    String former = requireNonNull(row.unid());
    Agreement agreed = tables.agreements().find(former).orElse(Agreement.NONE);
    boolean waits =
        (row.hasUnsentEdit(mapping, agreed) && !tables.changes().among(List.of(former)).isEmpty())
            || !tables.changes().ofDependents(List.of(former)).isEmpty();
    if (waits && !agreed.isUndeletable()) {
      return document
          .match()
          .withError(
              mapping.duplicateKey(
                  document.values().row(),
                  "is that of a row whose edit has yet to reach the document " + former));
    }
    Set<String> fromSql =
        IntStream.range(0, mapping.width())
            .filter(
                i ->
                    mapping.field(i).owner() == SyncColumn.Owner.SQL
                        || agreed.isEdited(mapping.field(i), row.value(i)))
            .mapToObj(i -> mapping.field(i).link())
            .collect(Collectors.toSet());
    return document.match().takingOver(row, agreed.without(fromSql::contains));
  }

  /**
   * Returns the documents whose rows were deleted. A row that is merely missing, as after a
   * truncation, is not among them, and comes back.
   */
  private List<MatchedDocument> withDeletedRows(Collection<MatchedDocument> chunk) {
    List<MatchedDocument> rowless =
        chunk.stream()
            .filter(document -> document.row() == null && document.match().base() != null)
            .toList();
    Map<String, Boolean> logged =
        tables.changes().among(rowless.stream().map(MatchedDocument::unid).toList());
    return rowless.stream()
        .filter(
            document -> document.base().rowDeleted() || logged.getOrDefault(document.unid(), false))
        .map(document -> document.with(document.match().deleted()))
        .toList();
  }
}
