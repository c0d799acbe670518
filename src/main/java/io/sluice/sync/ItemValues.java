package io.sluice.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.format.BadValueException;
import io.sluice.format.Cell;
import io.sluice.format.Values;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** The values of items in JSON, as cells for columns. */
final class ItemValues {
  static final Cell EMPTY = Cell.text("");
  private static final Pattern MIME = Pattern.compile("(?is)(multipart|message)/.*");

  private ItemValues() {}

  /** Domino knows no empty list, and gives one empty text for it. */
  static List<Cell> cells(JsonNode item) throws BadValueException {
    List<Cell> cells = new ArrayList<>(item.isArray() ? item.size() : 1);
    for (JsonNode value : item.isArray() ? item : List.of(item)) {
      cells.add(cell(value));
    }
    return cells.size() == 1 && cells.get(0).text().isEmpty() ? List.of() : cells;
  }

  private static Cell cell(JsonNode value) throws BadValueException {
    return switch (value.getNodeType()) {
      case MISSING, NULL -> EMPTY;
      case STRING -> Cell.text(value.textValue());
      case NUMBER -> Cell.exact(Values.text(value.numberValue()));
      case BOOLEAN -> Cell.exact(value.asText());
      default -> Cell.text(richText(value));
    };
  }

  private static String richText(JsonNode value) throws BadValueException {
    String content = value.path("content").textValue();
    if (content == null) {
      throw new BadValueException("its item is neither a value nor rich text");
    }
    if (MIME.matcher(value.path("type").asText()).matches()) {
      throw new BadValueException(
          "its rich text has come as MIME, and not as domino.richText asks");
    }
    if (!value.path("encoding").asText().equalsIgnoreCase("base64")) {
      return content;
    }
    try {
      byte[] bytes = Base64.getDecoder().decode(content.replaceAll("\\s", ""));
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new BadValueException("its rich text is not UTF-8 in Base64");
    }
  }
}
