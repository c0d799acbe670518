package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.support.Digests;
import org.jspecify.annotations.Nullable;

/**
 * What a sync reads of a document.
 *
 * @param revision opaque; null where the reply had none
 * @param items those that are wanted, under the names by which they were asked for
 * @param tooLarge whether it is past the limit, and so comes without its items
 */
public record Document(
    String unid,
    @Nullable String revision,
    @Nullable String modified,
    ObjectNode items,
    boolean tooLarge) {
  public static final String FORM = "Form";
  public static final String FILES = "$FILES";
  public static final String CONFLICT = "$Conflict";

  public JsonNode item(String name) {
    return items.path(name);
  }

  /** Changes whenever the document does. */
  public String version() {
    return revision != null ? revision : Digests.of(modified + StrictJson.storable(items));
  }

  public static boolean isUnid(String text) {
    boolean fits = text.length() == 32;
    for (int i = 0; fits && i < text.length(); i++) {
      char c = text.charAt(i);
      fits = (c >= '0' && c <= '9') || (c >= 'A' && c <= 'F');
    }
    return fits;
  }
}
