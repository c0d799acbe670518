package io.sluice.internal.quarantine;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An operator's new values for a held record.
 *
 * @param values texts by column; an empty one is null
 * @param overwrite whether the record may replace a stored row that may be newer
 * @param inspected whether the record was chosen by its id, and so has been looked at
 */
public record Fix(Map<String, String> values, boolean overwrite, boolean inspected) {
  public Fix {
    values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
  }
}
