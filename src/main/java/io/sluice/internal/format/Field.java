package io.sluice.internal.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column that a file is expected to have.
 *
 * @param headers its names in the file, where they differ from {@code name}
 * @param optional whether the file may lack it
 * @param key whether it tells rows or groups of rows apart
 * @param currency the ISO code of its amounts, if that is declared
 */
public record Field(
    String name,
    List<String> headers,
    boolean optional,
    ValueSpec value,
    boolean key,
    @Nullable String currency) {
  public Field {
    headers = List.copyOf(headers);
  }

  public Field(String name, List<String> headers, boolean optional, ValueSpec value) {
    this(name, headers, optional, value, false, null);
  }

  public Field asOptional() {
    return new Field(name, headers, true, value, key, currency);
  }

  /** Whether every digit of a number counts, as in an article number. */
  boolean needsAllDigits() {
    return key || NumberParser.isWhole(value.type());
  }
}
