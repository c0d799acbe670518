package io.sluice.internal.sync.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.sync.definition.ItemSource;
import io.sluice.internal.sync.domino.Document;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts the JSON values of items to cells. */
public final class ItemValues {
  public static final Cell EMPTY = Cell.text("");
  private static final Pattern MIME = Pattern.compile("(?is)(multipart|message)/.*");

  private static final Pattern FRACTION = Pattern.compile("-?[0-9]+\\.[0-9]+");

  /**
   * The precision of a double. In a number with so many digits before the point, a fraction is not
   * rounding noise.
   */
  private static final int DIGITS_OF_A_DOUBLE = 15;

  private ItemValues() {}

  /** One cell for each value of an item. Domino sends an empty list as one empty text. */
  static List<Cell> cells(JsonNode item, ColumnType type) throws BadValueException {
    if (!item.isArray() || item.size() == 1) {
      Cell only = cell(item.isArray() ? item.get(0) : item, type);
      return only.text().isEmpty() ? List.of() : List.of(only);
    }
    List<Cell> cells = new ArrayList<>(item.size());
    for (int i = 0; i < item.size(); i++) {
      cells.add(cell(item.get(i), type));
    }
    return cells;
  }

  private static Cell cell(JsonNode value, ColumnType type) throws BadValueException {
    return switch (value.getNodeType()) {
      case MISSING, NULL -> EMPTY;
      case STRING -> Cell.text(value.textValue());
      case NUMBER -> Cell.exact(number(value.decimalValue(), type));
      case BOOLEAN -> Cell.exact(value.asText());
      default -> Cell.text(richText(value));
    };
  }

  /**
   * Every number in Domino is a double, so 16061 comes as 16061.0, and 0.1 + 0.7 as
   * 0.7999999999999999. The noise goes as in a workbook, unless the column holds all the digits.
   */
  private static String number(BigDecimal sent, ColumnType type) {
    BigDecimal number = sent.stripTrailingZeros();
    boolean fits = type.kind() == ColumnType.Kind.DOUBLE || number.scale() <= type.scale();
    return Values.text(
        fits || number.precision() - number.scale() >= DIGITS_OF_A_DOUBLE
            ? number
            : Values.withoutBinaryNoise(number));
  }

  /**
   * Whether a text is another spelling of a cell's number, such as the one that Domino has sent.
   */
  public static boolean spells(@Nullable String text, Cell cell, ColumnType type) {
    return text != null
        && cell.origin() == Cell.Origin.EXACT
        && FRACTION.matcher(text).matches()
        && number(new BigDecimal(text), type).equals(cell.text());
  }

  /** Whether a cell is as a record has it. Before format 6, numbers were kept as they were sent. */
  public static boolean isAsHeld(Cell cell, @Nullable Cell held, ColumnType type) {
    return cell.equals(held)
        || (held != null && held.origin() == Cell.Origin.EXACT && spells(held.text(), cell, type));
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

  /** One cell for each value that a document has for a column. */
  static List<Cell> cellsIn(Document document, ItemSource source, ColumnType type)
      throws BadValueException {
    if (source.item() != null) {
      return cells(document.item(source.item()), type);
    }
    return source.constant() == null ? List.of() : List.of(Cell.text(source.constant()));
  }

  /** The one value that a document has for a column, or an empty cell if it has none. */
  static Cell cellIn(Document document, ItemSource source, ColumnType type)
      throws BadValueException {
    List<Cell> cells = cellsIn(document, source, type);
    if (cells.size() > 1) {
      throw new BadValueException(
          "%s has %d values, and a column takes one; map it under \"children\""
              .formatted(source.item(), cells.size()));
    }
    return cells.isEmpty() ? EMPTY : cells.get(0);
  }
}
