package io.sluice.format;

import java.util.List;

/**
 * A column that a file is expected to have.
 *
 * @param headers its names in the file, where they differ from {@code name}
 * @param optional whether the file may lack it
 */
public record Field(String name, List<String> headers, boolean optional, ValueSpec value) {
  public Field {
    headers = List.copyOf(headers);
  }
}
