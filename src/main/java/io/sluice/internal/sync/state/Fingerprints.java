package io.sluice.internal.sync.state;

import io.sluice.internal.support.Digests;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.definition.SyncSignature;
import io.sluice.internal.sync.domino.FormSchema;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hashes one version of a document together with all its rows. While Domino lists that version and
 * the tables have those rows, a merge would change nothing, so the document need not be read.
 *
 * @param seed stands for the definition and the form's schema, which decide what rows a version has
 */
public record Fingerprints(long seed) {
  private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long WHOLE_NUMBER = 1L << 40;
  private static final long TEXT = 2L << 40;
  private static final int SAFE_LONG_DIGITS = 18;
  private static final int CHARS_PER_WORD = Long.SIZE / Character.SIZE;

  public Fingerprints(SyncDefinition definition, FormSchema form) {
    this(Digests.brief(SyncSignature.of(definition) + form.description()));
  }

  /**
   * The fingerprint of a document.
   *
   * @param rows the sum of the hashes of its rows in all tables
   */
  public long of(String version, long rows) {
    return mix(mix(seed, ofText(version)), rows);
  }

  /** The hash of some rows, in whatever order. */
  public static long ofRows(List<@Nullable Object[]> rows) {
    long sum = 0;
    for (@Nullable Object[] row : rows) {
      sum += ofRow(row);
    }
    return sum;
  }

  /** Equal values hash alike, whether they come from a document or from a table. */
  public static long ofRow(@Nullable Object[] row) {
    long hash = row.length;
    for (Object value : row) {
      hash = mix(hash, ofValue(value));
    }
    return hash;
  }

  private static long ofValue(@Nullable Object value) {
    if (value instanceof String text) {
      return ofText(text);
    } else if (value instanceof Long number) {
      return mix(WHOLE_NUMBER, number);
    }
    String identity = ValuePair.identity(value);
    if (identity == null) {
      return 0;
    }
    // An existing table may have a decimal column for a declared integer.
    boolean whole =
        value instanceof BigDecimal
            && identity.length() <= SAFE_LONG_DIGITS
            && identity.indexOf('.') < 0;
    return whole ? mix(WHOLE_NUMBER, Long.parseLong(identity)) : ofText(identity);
  }

  /** Reads the text where it is, since a copy of each value would cost more than its hash. */
  private static long ofText(String text) {
    long hash = mix(TEXT, text.length());
    long word = 0;
    for (int i = 0; i < text.length(); i++) {
      word = word << Character.SIZE | text.charAt(i);
      if (i % CHARS_PER_WORD == CHARS_PER_WORD - 1) {
        hash = mix(hash, word);
      }
    }
    return mix(hash, word);
  }

  private static long mix(long hash, long next) {
    long product = (hash + next) * ODD_MULTIPLIER;
    product = (product ^ product >>> 32) * ODD_MULTIPLIER;
    return product ^ product >>> 32;
  }
}
