package io.sluice.internal.sync.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.value.Scalars;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a value comes from: an item of the document, a constant, or neither if it is computed. */
public record ItemSource(@Nullable String item, @Nullable String constant) {
  static final ItemSource NONE = new ItemSource(null, null);

  /** Reads {@code item} or {@code const}. Without either, the item has the column's name. */
  static ItemSource read(Section options, String column) {
    Value item = options.get("item");
    Optional<String> constant = options.get("const").literal();
    if (constant.isPresent()) {
      item.refuse("a value comes from either \"item\" or \"const\", not both");
      return new ItemSource(null, constant.get());
    }
    return new ItemSource(item.as(ItemSource::itemName).orElse(column), null);
  }

  /** Such a name may stand in a query as it is. */
  static String itemName(String text) {
    if (!text.matches("[\\p{L}_$][\\p{L}\\p{N}_$]*")) {
      throw Scalars.refusal(text, "the name of an item: use letters, digits, _ and $");
    }
    return text;
  }
}
