package io.sluice.internal.sync.merge;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.store.Session;
import io.sluice.internal.sync.definition.ChildTable;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.held.DocumentFixes;
import io.sluice.internal.sync.held.FieldConflict;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.MergedDocument.Action;
import io.sluice.internal.sync.state.SyncDirection;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.RowEdit;
import io.sluice.internal.sync.tables.SyncTable;
import io.sluice.internal.sync.tables.SyncTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what is to be done with each document of a chunk: merges its fields, compares its child
 * rows and applies the rules. It writes nothing.
 */
public final class DocumentMerger {
  private final Session session;
  private final SyncDirection direction;
  private final SyncMapping mapping;
  private final SyncTables tables;
  private final boolean full;

  /**
   * For each child table, whether it was empty at the start, and so has no rows without a main row.
   */
  private final List<Boolean> startedEmpty;

  /**
   * Prepares the merging for one run.
   *
   * @param full whether derived columns are computed anew even in rows that have not changed
   */
  public DocumentMerger(Run run, SyncMapping mapping, SyncTables tables, boolean full) {
    this.mapping = mapping;
    this.tables = tables;
    this.full = full;
    session = run.session();
    direction = SyncDirection.of(run);
    startedEmpty = tables.childTables().stream().map(SyncTable::isEmpty).toList();
  }

  public List<MergedDocument> merge(List<MatchedDocument> chunk) {
    List<MergedDocument> merged =
        withChildEdits(
            DependentsReader.addTo(chunk, tables).stream().map(this::mergeFields).toList());
    mapping.validate(
        session,
        merged.stream()
            .filter(document -> isSubjectToRules(document) && (full || isChanged(document)))
            .map(document -> document.merge().row())
            .toList());
    List<MergedDocument> validated =
        merged.stream()
            .map(document -> isSubjectToRules(document) ? withMainEdit(document) : document)
            .toList();
    return new DuplicateKeyCheck(mapping, tables).check(validated);
  }

  private DocumentCandidate candidateOf(MatchedDocument document) {
    Function<FieldConflict, @Nullable SyncSide> winnerOf =
        conflict ->
            DependentMerge.winnersOf(session, mapping, document.record(), document).apply(conflict);
    FieldMerge merge = FieldMerger.merge(mapping, document, winnerOf);
    if (!tables.dependentsGoingBack().isEmpty() && !document.document().tooLarge()) {
      DependentMerge children = new DependentMerge(document, winnerOf);
      List<ChildTable> all = mapping.definition().children();
      IntStream.range(0, all.size())
          .filter(i -> all.get(i).goesBack())
          .forEach(i -> new ChildMerger(mapping, document, i, children).merge());
      merge = children.addedTo(merge);
    }
    return new DocumentCandidate(mapping, document, merge, direction);
  }

  /** A discarded record was merged with its fix, so only such a merge can be compared with it. */
  private boolean staysDiscarded(MatchedDocument document) {
    HeldRecord record = document.record();
    return record != null
        && record.status() == HeldStatus.DISCARDED
        && candidateOf(
                document.with(
                    new DocumentFixes(mapping).applyEvenIfDiscarded(document.mapped(), record)))
            .isUnchangedSince(record);
  }

  private MergedDocument mergeFields(MatchedDocument document) {
    DocumentCandidate candidate = candidateOf(document);
    FieldMerge merge = candidate.merge();
    RecordError unmatched = document.match().error();
    List<RecordError> errors = unmatched == null ? List.of() : List.of(unmatched);
    MergedDocument merged =
        new MergedDocument(document, merge, Action.WRITE, List.of(), DocumentEdits.NONE);
    if (staysDiscarded(document)) {
      return merged.failing(errors).with(Action.KEEP_DISCARDED);
    } else if (merge.deletesDocument()) {
      return merged.with(Action.DELETE);
    } else if (document.row() == null && !document.selected() && !document.match().rowDeleted()) {
      return merged.failing(errors).with(Action.IGNORE);
    }
    return merged.failing(errors).failing(errorsOf(candidate));
  }

  /** The errors of a document that neither the columns of its main row nor the rules find. */
  private static List<RecordError> errorsOf(DocumentCandidate candidate) {
    MatchedDocument document = candidate.document();
    if (document.document().tooLarge()) {
      return List.of(SyncErrors.TOO_LARGE);
    }
    List<RecordError> errors = new ArrayList<>(0);
    if (!candidate.merge().conflicts().isEmpty()) {
      errors.add(FieldConflict.errorOf(candidate.merge().conflicts()));
    }
    DependentChanges dependents = candidate.merge().dependents();
    if (document.selected()) {
      errors.addAll(document.mapped().errors());
      errors.removeIf(dependents::overwrites);
    }
    errors.addAll(dependents.errors());
    if (!errors.contains(SyncErrors.REPLICATION_CONFLICT)
        && candidate.isHeldAsReplicationConflict()) {
      errors.add(SyncErrors.REPLICATION_CONFLICT);
    }
    return errors;
  }

  private List<MergedDocument> withChildEdits(List<MergedDocument> chunk) {
    if (tables.childTables().isEmpty()) {
      return chunk;
    }
    List<MatchedDocument> compared =
        chunk.stream()
            .filter(MergedDocument::getsDependentRows)
            .map(MergedDocument::matched)
            .toList();
    List<Map<String, List<@Nullable Object[]>>> stored = new ArrayList<>();
    for (SyncTable table : tables.childTables()) {
      boolean mayHaveOrphans = !startedEmpty.get(stored.size());
      List<String> known =
          compared.stream()
              .filter(
                  document ->
                      mayHaveOrphans || document.row() != null || document.match().base() != null)
              .map(MatchedDocument::unid)
              .toList();
      if (!known.isEmpty()) {
        tables.childKeys().beforeLookup();
      }
      stored.add(tables.dependentsGoingBack().contains(table) ? Map.of() : table.rowsOf(known));
    }
    return chunk.stream()
        .map(document -> document.getsDependentRows() ? withChildEdits(document, stored) : document)
        .toList();
  }

  private MergedDocument withChildEdits(
      MergedDocument document, List<Map<String, List<@Nullable Object[]>>> stored) {
    List<List<RowEdit>> edits = new ArrayList<>(stored.size());
    List<RecordError> errors = new ArrayList<>(0);
    for (SyncTable table : tables.childTables()) {
      int child = edits.size();
      List<@Nullable Object[]> wanted = document.childRows(child);
      DependentChanges.ChildRows merged = document.merge().dependents().children().get(child);
      wanted.forEach(row -> table.alteration(row).ifPresent(errors::add));
      edits.add(
          merged != null
              ? merged.edits()
              : RowEdit.betweenChildRows(
                  stored.get(child).getOrDefault(document.unid(), List.of()), wanted));
    }
    return document.with(document.edits().withChildren(edits)).failing(errors);
  }

  private static boolean isSubjectToRules(MergedDocument document) {
    return (document.isWritable() || document.action() == Action.HOLD)
        && !document.document().tooLarge();
  }

  /** A row that has loaded is not checked again until something about it changes. */
  private static boolean isChanged(MergedDocument document) {
    MatchedDocument matched = document.matched();
    MainRow stored = matched.row();
    return stored == null
        || matched.takesRowOver()
        || stored.isActive() != matched.selected()
        || matched.isHeld()
        || !document.errors().isEmpty()
        || !document.merge().taken().isEmpty()
        || document.merge().sends()
        || document.edits().changesChildren();
  }

  /** Adds the errors that the columns and rules have found, or else the edit of the main row. */
  private MergedDocument withMainEdit(MergedDocument document) {
    Row row = document.merge().row();
    boolean changed = isChanged(document);
    if (changed && !row.isSound()) {
      return document.heldFor(
          Stream.concat(row.errors().stream(), document.errors().stream()).toList());
    } else if (!document.isWritable()) {
      return document;
    }
    SyncTable main = tables.main();
    MainRow stored = document.matched().row();
    MainRow before =
        stored == null ? new MainRow(new Object[main.width()], mapping.width()) : stored;
    @Nullable Object[] wanted = before.of(document.unid(), document.matched().selected()).values();
    boolean derives = (changed || full) && row.isSound();
    for (int i = 0; i < mapping.width(); i++) {
      if (mapping.field(i).column().delivered() ? document.merge().taken().get(i) : derives) {
        wanted[i] = row.values()[i];
      }
    }
    return RowEdit.between(stored == null ? null : stored.values(), wanted)
        .map(
            edit ->
                document
                    .with(document.edits().withMain(edit))
                    .failing(main.alteration(wanted).map(List::of).orElse(List.of())))
        .orElse(document);
  }
}
