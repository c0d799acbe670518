package io.sluice.internal.sync.mapping;

import static java.util.stream.Collectors.joining;

import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.sync.definition.ChildTable;
import io.sluice.internal.sync.definition.ItemSource;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.state.Fingerprints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A document converted to the values of its main row and its child rows, without regard to what is
 * stored.
 */
public final class MappedDocument {
  private final SyncMapping mapping;
  private final Document document;
  private final Cell[] cells;
  private final Map<Integer, RecordError> cellErrors = new HashMap<>(0);
  private final List<List<@Nullable Object[]>> children = new ArrayList<>();
  private final List<RecordError> errors = new ArrayList<>(0);
  private long childRowsHash;
  private int childRows;
  private @Nullable Row preparedRow;

  public MappedDocument(SyncMapping mapping, Document document) {
    this.mapping = mapping;
    this.document = document;
    cells = new Cell[mapping.width()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = cell(i);
    }
    preparedRow = mapping.read(cells);
    for (int i = 0; i < mapping.definition().children().size(); i++) {
      List<@Nullable Object[]> rows =
          rows(mapping.definition().children().get(i), mapping.childColumns().get(i));
      children.add(rows);
      childRows += rows.size();
      childRowsHash += Fingerprints.ofRows(rows);
    }
    if (!document.item(Document.CONFLICT).isMissingNode()) {
      errors.add(SyncErrors.REPLICATION_CONFLICT);
    }
  }

  private Cell cell(int position) {
    SyncColumn field = mapping.field(position);
    try {
      return ItemValues.cellIn(document, field.source(), field.column().type());
    } catch (BadValueException e) {
      cellErrors.put(position, SyncErrors.badValue(field.name(), field.name(), e.getMessage()));
      return Cell.text(StrictJson.storable(document.item(field.item())));
    }
  }

  public Document document() {
    return document;
  }

  public String unid() {
    return document.unid();
  }

  /** The cells of the main row, by the position of their column. The array is not a copy. */
  public Cell[] cells() {
    return cells;
  }

  /** For each child table, its rows. */
  public List<List<@Nullable Object[]>> children() {
    return children;
  }

  /** How many rows it has in all child tables. */
  public int childRows() {
    return childRows;
  }

  /** The hash of those rows. */
  public long childRowsHash() {
    return childRowsHash;
  }

  /** The errors that do not concern a column of the main table. */
  public List<RecordError> errors() {
    return errors;
  }

  /**
   * The typed main row, which the caller may change. The first call returns one that was typed in
   * advance, on the thread that read the document.
   */
  public Row row() {
    Row row = preparedRow;
    preparedRow = null;
    return withCellErrors(row == null ? mapping.read(cells) : row, cells);
  }

  /** Like {@link #row()}, but with other values in some of the cells. */
  public Row row(Cell[] merged) {
    return withCellErrors(mapping.read(merged), merged);
  }

  private Row withCellErrors(Row row, Cell[] read) {
    cellErrors.forEach(
        (position, error) -> {
          if (read[position].equals(cells[position])) {
            row.withdrawError(error.code());
            row.fail(error);
          }
        });
    return row;
  }

  private List<@Nullable Object[]> rows(ChildTable child, Columns columns) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (List<@Nullable Cell> given : child.parallel() ? parallel(child) : fixed(child)) {
      Row row = columns.read(given, null);
      long position = rows.size() + 1L;
      for (RecordError error : row.errors()) {
        errors.add(
            new RecordError(
                error.code(),
                child.table() + "." + error.place(),
                "%s, position %d: %s".formatted(child.table(), position, error.message())));
      }
      @Nullable Object[] values = new Object[2 + given.size()];
      values[0] = document.unid();
      values[1] = position;
      System.arraycopy(row.values(), 0, values, 2, given.size());
      rows.add(values);
    }
    return rows;
  }

  private List<List<@Nullable Cell>> fixed(ChildTable child) {
    List<List<@Nullable Cell>> rows = new ArrayList<>();
    for (List<ItemSource> sources : child.rows()) {
      List<@Nullable Cell> row = new ArrayList<>(sources.size());
      for (ItemSource source : sources) {
        try {
          row.add(ItemValues.cellIn(document, source, child.columns().get(row.size()).type()));
        } catch (BadValueException e) {
          return unreadable(child, row.size(), e);
        }
      }
      rows.add(row);
    }
    return rows;
  }

  /**
   * Makes a row of each position of parallel lists. An absent item is null in every row. Lists of
   * different lengths are an error, since they could be paired in several ways.
   */
  private List<List<@Nullable Cell>> parallel(ChildTable child) {
    List<ItemSource> sources = child.rows().get(0);
    List<List<Cell>> lists = new ArrayList<>(sources.size());
    int length = 0;
    boolean uneven = false;
    for (ItemSource source : sources) {
      try {
        lists.add(ItemValues.cellsIn(document, source, child.columns().get(lists.size()).type()));
      } catch (BadValueException e) {
        return unreadable(child, lists.size(), e);
      }
      int own = source.item() == null ? 0 : lists.get(lists.size() - 1).size();
      uneven |= own > 0 && length > 0 && own != length;
      length = Math.max(length, own);
    }
    if (uneven) {
      errors.add(uneven(child, lists));
      return List.of();
    }
    List<List<@Nullable Cell>> rows = new ArrayList<>(length);
    for (int position = 0; position < length; position++) {
      List<@Nullable Cell> row = new ArrayList<>(lists.size());
      for (List<Cell> list : lists) {
        row.add(list.isEmpty() ? null : list.get(Math.min(position, list.size() - 1)));
      }
      rows.add(row);
    }
    return rows;
  }

  private static RecordError uneven(ChildTable child, List<List<Cell>> lists) {
    List<ItemSource> sources = child.rows().get(0);
    String lengths =
        IntStream.range(0, lists.size())
            .filter(i -> sources.get(i).item() != null)
            .mapToObj(i -> sources.get(i).item() + " has " + lists.get(i).size())
            .collect(joining(", "));
    return new RecordError(
        SyncErrorCodes.UNEVEN_LISTS,
        child.table().text(),
        child.table() + ": its lists differ in length: " + lengths);
  }

  private List<List<@Nullable Cell>> unreadable(
      ChildTable child, int column, BadValueException cause) {
    String name = child.columns().get(column).name();
    errors.add(SyncErrors.badValue(name, child.table() + "." + name, cause.getMessage()));
    return List.of();
  }
}
