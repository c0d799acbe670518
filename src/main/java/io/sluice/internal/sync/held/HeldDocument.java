package io.sluice.internal.sync.held;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.rule.row.RowSlots;
import io.sluice.internal.sync.push.HeldWrites;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the quarantine keeps of a document: enough to look whether a rule would pass, to fix it, and
 * to show a conflict. A release reads the document anew.
 */
public record HeldDocument(Map<String, Cell> cells, Note note) {
  private static final String NOTE = "";
  private static final String EXACT = "exact";

  /**
   * What is no column.
   *
   * @param version of the document
   * @param fromSql the columns whose values are not Domino's
   */
  public record Note(
      String unid,
      String version,
      boolean selected,
      List<String> fromSql,
      List<FieldConflict> conflicts) {}

  /** Where a document is held. This is where a {@code parent} rule looks, too. */
  public static String slotOf(String unid) {
    return RowSlots.ofKey(new Object[] {unid}, new int[] {0});
  }

  public static boolean isDocument(HeldRecord record) {
    return !HeldWrites.isOne(record);
  }

  public static HeldDocument of(HeldRecord record) {
    return decode(record.holding().currentContent());
  }

  public static HeldDocument decode(String content) {
    ObjectNode members = StrictJson.read(content, ObjectNode.class);
    Note note = StrictJson.MAPPER.convertValue(members.remove(NOTE), Note.class);
    Map<String, Cell> cells = new LinkedHashMap<>();
    members.forEachEntry(
        (name, value) ->
            cells.put(
                name,
                value.isObject()
                    ? Cell.exact(value.path(EXACT).asText())
                    : Cell.text(value.asText())));
    return new HeldDocument(cells, note);
  }

  public String encode() {
    ObjectNode members = StrictJson.object();
    cells.forEach(
        (name, cell) -> {
          if (cell.origin() == Cell.Origin.EXACT) {
            members.putObject(name).put(EXACT, cell.text());
          } else {
            members.put(name, cell.text());
          }
        });
    return StrictJson.storable(members.putPOJO(NOTE, note));
  }
}
