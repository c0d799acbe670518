package io.sluice.internal.sync.merge;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.Session;
import io.sluice.internal.sync.definition.DependentLinks;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.held.ConflictDecisions;
import io.sluice.internal.sync.held.FieldConflict;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.SyncMark;
import io.sluice.internal.sync.state.ValuePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides about the values of one document's child or attachment tables, and collects the results.
 * It uses no database.
 */
public final class DependentMerge {
  private final MatchedDocument document;
  private final Function<FieldConflict, @Nullable SyncSide> winnerOf;
  private final Map<String, ValuePair> agreed = new HashMap<>();
  private final List<FieldConflict> conflicts = new ArrayList<>(0);
  private final DependentChanges changes =
      new DependentChanges(new ArrayList<>(0), new HashMap<>(), new ArrayList<>(0));

  /**
   * Begins with nothing decided.
   *
   * @param winnerOf gives the side that wins a conflict, or null if none does
   */
  public DependentMerge(
      MatchedDocument document, Function<FieldConflict, @Nullable SyncSide> winnerOf) {
    this.document = document;
    this.winnerOf = winnerOf;
  }

  /** Who wins the conflicts of a document. The result uses no database. */
  public static Function<FieldConflict, @Nullable SyncSide> winnersOf(
      Session session, SyncMapping mapping, @Nullable HeldRecord record, MatchedDocument document) {
    SyncSide declared = mapping.definition().back().winner();
    SyncSide always =
        declared == null || needsOperator(session, mapping, document) ? null : declared;
    if (always != null || record == null) {
      return conflict -> always;
    }
    return ConflictDecisions.winnersOf(session, record);
  }

  /**
   * Whether a row that is gone unseen was deleted at all, and which side is the newer after a
   * restore, are no questions of precedence.
   */
  private static boolean needsOperator(
      Session session, SyncMapping mapping, MatchedDocument document) {
    Agreement base = document.base();
    if (document.row() == null) {
      return base.isRestored() || base.isGoneUnseen();
    }
    return base.isRestored()
        || (base.values().isEmpty()
            && new SyncMark(session, mapping.definition(), mapping.settings().home())
                .hasRestoredRows());
  }

  /**
   * Compares one value with the agreed one.
   *
   * @param isMissing whether it has no row. Unless a trigger has seen that row go, the table was
   *     truncated, and the row comes back
   */
  public MergeDecision compare(
      String table,
      SyncColumn.Owner owner,
      ValuePair now,
      @Nullable ValuePair before,
      boolean isMissing) {
    if (document.startsAnew()) {
      return MergeDecision.TAKE;
    }
    if (Objects.equals(now.domino(), now.sql())) {
      return MergeDecision.KEEP;
    }
    boolean isLost =
        isMissing && before != null && before.sql() != null && !document.isEditedIn(table);
    return isLost ? MergeDecision.TAKE : MergeDecision.of(owner, now, before);
  }

  /** Settles a conflict if a side wins it, and notes the value that is agreed on then. */
  public MergeDecision conclude(
      String link, ValuePair now, MergeDecision compared, Supplier<FieldConflict> conflict) {
    MergeDecision decision =
        compared == MergeDecision.CONFLICT
            ? MergeDecision.wonBy(winnerOf.apply(conflict.get().comparedAs(link, now)))
            : compared;
    // With Domino's value as the agreed one, the row counts as changed until its own has arrived.
    ValuePair pair =
        decision == MergeDecision.KEEP ? now : new ValuePair(now.domino(), now.domino());
    if (decision == MergeDecision.CONFLICT) {
      conflicts.add(conflict.get().comparedAs(link, now));
    } else if (decision == MergeDecision.TAKE && !document.selected()) {
      // The rows of an unselected document are not written.
      pair = document.base().values().get(link);
    }
    if (pair != null && !(DependentLinks.isFile(link) && pair.equals(ValuePair.EMPTY))) {
      agreed.put(link, pair);
    }
    return decision;
  }

  public void agree(String link, ValuePair pair) {
    agreed.put(link, pair);
  }

  public void send(DependentWrite write) {
    changes.writes().add(write);
    agreed.put(DependentLinks.ofEdit(write.table()), ValuePair.EMPTY);
  }

  public void fail(RecordError error) {
    changes.errors().add(error);
  }

  void write(int child, DependentChanges.ChildRows rows) {
    changes.children().put(child, rows);
  }

  /** Leaves a table unmerged, with its agreed values and its edits. */
  public void skip(String table) {
    document
        .base()
        .values()
        .forEach(
            (link, pair) -> {
              if (DependentLinks.belongsTo(link, table)) {
                agreed.put(link, pair);
              }
            });
    if (document.isEditedIn(table)) {
      agreed.put(DependentLinks.ofEdit(table), ValuePair.EMPTY);
    }
  }

  public FieldMerge addedTo(FieldMerge merge) {
    return merge.plus(agreed, conflicts, changes);
  }
}
