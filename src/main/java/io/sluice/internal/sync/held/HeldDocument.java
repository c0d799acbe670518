package io.sluice.internal.sync.held;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.sync.domino.Document;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the quarantine stores of a document: enough to evaluate the rules again, to fix it, and to
 * show a conflict. A release reads the document from Domino again.
 *
 * @param cells the values of the main table, by column
 */
public record HeldDocument(Map<String, Cell> cells, Metadata metadata) {
  /** The key of the metadata in the stored JSON, which no column can have. */
  private static final String METADATA = "";

  private static final String EXACT = "exact";

  /**
   * What is stored besides the values.
   *
   * @param version of the document
   * @param fromSql the columns whose values come from the row, and not from Domino
   */
  public record Metadata(
      String unid,
      String version,
      boolean selected,
      List<String> fromSql,
      List<FieldConflict> conflicts) {}

  /** The content of a record, with any fix. */
  public static HeldDocument of(HeldRecord record) {
    return decode(record.data().currentContent());
  }

  public static HeldDocument decode(String content) {
    ObjectNode members = StrictJson.read(content, ObjectNode.class);
    Metadata metadata = StrictJson.MAPPER.convertValue(members.remove(METADATA), Metadata.class);
    Map<String, Cell> cells = new LinkedHashMap<>();
    members.forEachEntry(
        (name, value) ->
            cells.put(
                name,
                value.isObject()
                    ? Cell.exact(value.path(EXACT).asText())
                    : Cell.text(value.asText())));
    return new HeldDocument(cells, metadata);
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
    return StrictJson.storable(members.putPOJO(METADATA, metadata));
  }

  /** Whether it was held in the version that a document has now. */
  public boolean isVersionOf(Document document) {
    return metadata.version().equals(document.version());
  }
}
