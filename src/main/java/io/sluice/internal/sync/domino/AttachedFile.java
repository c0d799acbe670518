package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file that is attached to a document, as the server lists it.
 *
 * @param stamp the file's size and times as one text, which changes when the file does; null if the
 *     server does not list them
 */
public record AttachedFile(
    String name, @Nullable Long size, @Nullable Instant time, @Nullable String stamp) {
  /** A file that an earlier run has listed. Its stamp starts with its size. */
  public static AttachedFile stamped(String name, @Nullable String stamp) {
    return new AttachedFile(name, sizeIn(String.valueOf(stamp).split(" ", 2)[0]), null, stamp);
  }

  /** Reads one entry of a list. HCL does not document its keys, so they are matched by patterns. */
  static AttachedFile read(JsonNode file, String call) {
    String name = file.isTextual() ? file.textValue() : member(file, "(file_?)?name").textValue();
    if (name == null) {
      throw new DominoException("Domino's reply to " + call + " has a file without a name");
    }
    JsonNode size = member(file, ".*(size|length).*");
    JsonNode created = member(file, ".*creat.*");
    JsonNode modified = member(file, "(?!.*(creat|access)).*(modif|chang|time|date).*");
    boolean hasMetadata =
        !size.isMissingNode() && !(modified.isMissingNode() && created.isMissingNode());
    return new AttachedFile(
        name,
        sizeIn(size.toString()),
        DominoTimes.parse(modified.textValue())
            .or(() -> DominoTimes.parse(created.textValue()))
            .orElse(null),
        hasMetadata ? size + " " + normalized(created) + " " + normalized(modified) : null);
  }

  private static @Nullable Long sizeIn(String json) {
    String digits = json.replace("\"", "").replaceFirst("\\.0$", "");
    return digits.matches("[0-9]{1,18}") ? Long.valueOf(digits) : null;
  }

  private static String normalized(JsonNode time) {
    return DominoTimes.parse(time.textValue()).map(Instant::toString).orElse(time.toString());
  }

  /** The first value, at any depth, whose key matches a pattern. */
  private static JsonNode member(JsonNode object, String pattern) {
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      JsonNode value = member.getValue();
      JsonNode found =
          value.isObject()
              ? member(value, pattern)
              : member.getKey().matches("(?i)" + pattern) ? value : MissingNode.getInstance();
      if (!found.isMissingNode() && !found.isNull()) {
        return found;
      }
    }
    return MissingNode.getInstance();
  }
}
