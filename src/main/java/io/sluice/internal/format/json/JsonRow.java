package io.sluice.internal.format.json;

import io.sluice.internal.format.Header;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Texts;
import org.jspecify.annotations.Nullable;

/**
 * A view of a parsed JSON record. Its columns are the declared fields, followed by all of its
 * members.
 */
record JsonRow(JsonMembers members, Header header, int fields) implements CurrentRow {
  private @Nullable Cell cell(int column) {
    int position = column < fields ? header.position(column) : column - fields;
    return position == Header.ABSENT ? null : members.cells().get(position);
  }

  @Override
  public int furtherColumns() {
    return members.cells().size();
  }

  @Override
  public CharSequence text(int column) {
    Cell cell = cell(column);
    return cell == null ? "" : Texts.strip(cell.text());
  }

  @Override
  public boolean isTyped(int column) {
    Cell cell = cell(column);
    return cell != null && cell.origin() == Cell.Origin.EXACT;
  }
}
