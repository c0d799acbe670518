package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one mode calls the items that a sync reads and writes.
 *
 * @param items as the process names them
 * @param external by item, the {@code externalName} of its field, where that is another name
 * @param taken the external names of all the mode's fields, in any letter case
 */
record ItemNames(List<String> items, Map<String, String> external, Set<String> taken) {
  static final ItemNames NONE = new ItemNames(List.of(), Map.of(), Set.of());
  static final ItemNames FORM_ALONE = new ItemNames(List.of(Document.FORM), Map.of(), Set.of());

  /** For each name that a reply may have, in lower case, the items that it stands for. */
  Map<String, List<String>> inReplies() {
    Map<String, List<String>> wanted = new HashMap<>();
    for (String item : items) {
      // The item's own name may be the external one of another field.
      Stream.of(external.get(item), taken.contains(item) ? null : item)
          .filter(Objects::nonNull)
          .map(name -> name.toLowerCase(Locale.ROOT))
          .distinct()
          .forEach(name -> wanted.computeIfAbsent(name, any -> new ArrayList<>()).add(item));
    }
    return wanted;
  }

  ObjectNode inRequest(ObjectNode values) {
    ObjectNode renamed = StrictJson.object();
    values.forEachEntry(
        (item, value) ->
            renamed.set(
                item.equals(Document.FORM) ? item : external.getOrDefault(item, item), value));
    return renamed;
  }
}
