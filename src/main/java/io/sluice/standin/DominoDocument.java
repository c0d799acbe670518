package io.sluice.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One version of a document in the Domino stand-in. Its items must not be changed.
 *
 * @param modified when it was edited, in whichever replica
 * @param modifiedInFile when that edit arrived here
 */
public record DominoDocument(
    String unid,
    int noteId,
    int saves,
    Instant created,
    Instant modified,
    Instant modifiedInFile,
    ObjectNode items,
    List<Attachment> attachments) {

  /** A file in a document. */
  public record Attachment(String name, Instant modified, ByteBuffer content) {}

  /** The count of saves and the time of the last, in 24 hex digits. */
  public String revision() {
    HexFormat hex = HexFormat.of().withUpperCase();
    return hex.toHexDigits(saves) + hex.toHexDigits(modified.toEpochMilli() / 10);
  }

  /** In whole seconds, so it cannot tell two quick saves apart. */
  String etag() {
    return "W/\" " + Long.toHexString(modified.getEpochSecond()) + "\"";
  }

  Optional<Attachment> attachment(String name) {
    return attachments.stream().filter(file -> file.name().equals(name)).findFirst();
  }

  /** The item of that name in any letter case, or a missing node. */
  JsonNode item(String name) {
    return items.path(spelling(items, name));
  }

  static String spelling(ObjectNode items, String name) {
    if (!items.has(name)) {
      for (Map.Entry<String, JsonNode> item : items.properties()) {
        if (item.getKey().equalsIgnoreCase(name)) {
          return item.getKey();
        }
      }
    }
    return name;
  }
}
