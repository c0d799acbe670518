package io.sluice.internal.sync.merge;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.held.FieldConflict;
import io.sluice.internal.sync.mapping.ItemValues;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.MainRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The three-way merge of a document and its row: each field against its last agreed value. */
public final class FieldMerge {
  private enum Verdict {
    KEEP,
    TAKE,
    SEND,
    CONFLICT
  }

  private final SyncMapping plan;
  private final MergedDocument candidate;
  private final Function<FieldConflict, @Nullable SyncSide> referee;
  private final Agreement base;
  private final Map<String, Agreement.Pair> agreed = new HashMap<>();
  private final BitSet taken = new BitSet();
  private final BitSet fromSql = new BitSet();
  private final List<Integer> outgoing = new ArrayList<>(0);
  private final List<FieldConflict> conflicts = new ArrayList<>(0);
  private final Row row;
  private boolean deletes;
  private boolean assigned;

  /** The referee names the winner of a conflict, if there is one. */
  FieldMerge(
      SyncMapping plan,
      MergedDocument candidate,
      Function<FieldConflict, @Nullable SyncSide> referee) {
    this.plan = plan;
    this.candidate = candidate;
    this.referee = referee;
    base = Objects.requireNonNullElse(candidate.base, Agreement.NONE);
    MainRow stored = candidate.stored;
    if (candidate.rowDeleted) {
      mergeDeletion();
    }
    for (int position : plan.delivered()) {
      if (stored != null) {
        mergeField(position, stored);
      } else {
        take(position);
      }
    }
    if (stored == null || fromSql.isEmpty()) {
      row = candidate.domino();
    } else {
      Cell[] cells = candidate.cells.clone();
      fromSql.stream().forEach(position -> cells[position] = stored.cell(position));
      row = candidate.mapped.row(cells);
    }
  }

  private boolean isEditedInDomino() {
    return base.version() != null
        ? !candidate.document.version().equals(base.version())
        : Arrays.stream(plan.delivered()).anyMatch(this::differsFromCreated);
  }

  /** No version of a document is known until the first merge after its create. */
  private boolean differsFromCreated(int position) {
    Agreement.Pair sent = base.sent().get(plan.field(position).link());
    Agreement.Pair agreed = base.values().get(plan.field(position).link());
    return sent != null
        ? !hasArrived(sent, position)
        : agreed != null
            && !Objects.equals(agreed.domino(), Agreement.Pair.identity(dominoValue(position)))
            && !spellsDominoValue(agreed.domino(), position);
  }

  private boolean hasArrived(Agreement.Pair sent, int position) {
    return Objects.equals(sent.domino(), Agreement.Pair.looseIdentity(dominoValue(position)))
        || spellsDominoValue(sent.domino(), position);
  }

  private void mergeDeletion() {
    SyncSide winner = isEditedInDomino() ? referee.apply(FieldConflict.DELETION) : SyncSide.SQL;
    deletes = winner == SyncSide.SQL;
    if (winner == null) {
      conflicts.add(FieldConflict.DELETION);
    }
  }

  private void mergeField(int position, MainRow stored) {
    SyncColumn field = plan.field(position);
    Object domino = dominoValue(position);
    Object sql = stored.value(position);
    Agreement.Pair now =
        new Agreement.Pair(Agreement.Pair.identity(domino), Agreement.Pair.identity(sql));
    boolean alike = Objects.equals(now.domino(), now.sql());
    Verdict verdict = alike ? Verdict.KEEP : compare(position, now);
    if (verdict == Verdict.CONFLICT) {
      verdict = decide(new FieldConflict(field.name(), text(domino), text(sql)));
    }
    if (verdict == Verdict.TAKE) {
      take(position);
    } else if (verdict == Verdict.SEND) {
      outgoing.add(position);
      fromSql.set(position);
      // So the row counts as changed until Domino has its value, and the document does not.
      agreed.put(field.link(), new Agreement.Pair(now.domino(), now.domino()));
    } else if (verdict == Verdict.KEEP && (field.goesBack() || !alike)) {
      agreed.put(field.link(), now);
      fromSql.set(position, !alike && field.goesBack());
    }
  }

  /** An agreed value may have been read in another way than the document is read now. */
  private Verdict compare(int position, Agreement.Pair now) {
    SyncColumn field = plan.field(position);
    Agreement.Pair before = before(position);
    if (before == null || Objects.equals(before.domino(), now.domino())) {
      return verdict(field, now, before);
    }
    if (spellsDominoValue(before.domino(), position)) {
      // Before format 6, a text column got 16061.0 for 16061.
      return Objects.equals(now.sql(), before.domino())
          ? Verdict.TAKE
          : verdict(field, now, new Agreement.Pair(now.domino(), before.sql()));
    }
    // An item that appears in an unchanged document was hidden by the schema, and is not put back.
    boolean wasHidden =
        before.domino() == null && candidate.document.version().equals(base.version());
    return verdict(field, now, wasHidden ? null : before);
  }

  private boolean spellsDominoValue(@Nullable String text, int position) {
    return ItemValues.spells(text, candidate.cells[position], plan.field(position).column().type());
  }

  /** The agreed value, or the one that was sent if that has arrived and only its reply was lost. */
  private Agreement.@Nullable Pair before(int position) {
    SyncColumn field = plan.field(position);
    Object domino = dominoValue(position);
    Agreement.Pair sent = base.sent().get(field.link());
    Agreement.Pair before = base.values().get(field.link());
    String now = Agreement.Pair.identity(domino);
    if (sent == null
        || !field.goesBack()
        || (before != null && Objects.equals(now, before.domino()))) {
      return before;
    }
    return hasArrived(sent, position) ? new Agreement.Pair(now, sent.sql()) : before;
  }

  /** For values that differ. */
  private static Verdict verdict(
      SyncColumn field, Agreement.Pair now, Agreement.@Nullable Pair before) {
    if (now.equals(before)) {
      return Verdict.KEEP;
    }
    if (!field.goesBack()) {
      return Verdict.TAKE;
    }
    if (before == null) {
      return now.sql() == null ? Verdict.TAKE : Verdict.CONFLICT;
    }
    if (field.owner() == SyncColumn.Owner.SQL || Objects.equals(now.domino(), before.domino())) {
      return Verdict.SEND;
    }
    return Objects.equals(now.sql(), before.sql()) ? Verdict.TAKE : Verdict.CONFLICT;
  }

  private Verdict decide(FieldConflict difference) {
    SyncSide winner = referee.apply(difference);
    if (winner == null) {
      conflicts.add(difference);
      return Verdict.CONFLICT;
    }
    return winner == SyncSide.SQL ? Verdict.SEND : Verdict.TAKE;
  }

  private void take(int position) {
    taken.set(position);
    if (plan.field(position).goesBack()) {
      String identity = Agreement.Pair.identity(dominoValue(position));
      agreed.put(plan.field(position).link(), new Agreement.Pair(identity, identity));
    }
  }

  /** What cannot be typed is compared as its text, so that it can still be put back. */
  public static @Nullable Object valueOf(Row row, Cell[] cells, int position) {
    Object typed = row.values()[position];
    String text = cells[position].text();
    return typed != null || text.isBlank() ? typed : text;
  }

  private @Nullable Object dominoValue(int position) {
    return valueOf(candidate.domino(), candidate.cells, position);
  }

  private static @Nullable String text(@Nullable Object value) {
    return value == null ? null : Values.text(value);
  }

  /** Notes what SQL has made of the values that it was given. */
  public void storedAs(MainRow stored) {
    taken.stream()
        .forEach(
            position -> {
              String domino = Agreement.Pair.identity(dominoValue(position));
              String sql = Agreement.Pair.identity(stored.value(position));
              if (domino == null
                  && sql != null
                  && plan.field(position).owner() == SyncColumn.Owner.SQL) {
                assigned = true;
              } else if (!Objects.equals(domino, sql)) {
                agreed.put(plan.field(position).link(), new Agreement.Pair(domino, sql));
              }
            });
  }

  /** Whether a trigger has filled in a field that SQL owns, which is an edit like any other. */
  public boolean isAssigned() {
    return assigned;
  }

  /** The merged values, which the rules see and complete. */
  Row row() {
    return row;
  }

  /** The value of an outgoing field. */
  public @Nullable Object sending(int position) {
    return requireNonNull(candidate.stored).value(position) == null ? null : row.values()[position];
  }

  public Map<String, Agreement.Pair> agreed() {
    return agreed;
  }

  /** The columns that get Domino's value. */
  BitSet taken() {
    return taken;
  }

  /** The columns that keep a value which Domino does not have. */
  BitSet fromSql() {
    return fromSql;
  }

  public List<Integer> outgoing() {
    return outgoing;
  }

  /** Those that nobody has won. */
  public List<FieldConflict> conflicts() {
    return conflicts;
  }

  /** Whether the document is to follow its deleted row. */
  boolean deletes() {
    return deletes;
  }
}
