package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.support.Digests;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Domino document, with the items that a sync needs.
 *
 * @param revision an opaque text that changes with each save; null if the reply had none
 * @param items the wanted items, under the names that the process has for them
 * @param tooLarge whether it exceeds {@code sluice.limits.record}, in which case it has no items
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

  /** When it was last saved, if the reply says so. */
  public Optional<Instant> modifiedAt() {
    return DominoTimes.parse(modified);
  }

  /** A text that changes whenever the document does. */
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
