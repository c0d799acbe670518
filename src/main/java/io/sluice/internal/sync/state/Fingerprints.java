package io.sluice.internal.sync.state;

import io.sluice.internal.support.Digests;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.definition.SyncSignature;
import io.sluice.internal.sync.domino.FormSchema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Hashes one version of a document together with all its rows. While Domino lists that version and
 * the tables have those rows, a merge would change nothing, so the document need not be read.
 *
 * @param seed stands for the definition and the form's schema, which decide what rows a version has
 */
public record Fingerprints(long seed) {
  private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

  public Fingerprints(SyncDefinition definition, FormSchema form) {
    this(Digests.brief(SyncSignature.of(definition) + form.description()));
  }

  /**
   * The fingerprint of a document.
   *
   * @param rows the sum of the hashes of its rows in all tables
   */
  public long of(String version, long rows) {
    return mix(mix(seed, Digests.brief(version)), rows);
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
      return Digests.brief(text);
    }
    return value == null ? 0 : Digests.brief(Objects.requireNonNull(ValuePair.identity(value)));
  }

  private static long mix(long hash, long next) {
    long product = (hash + next) * ODD_MULTIPLIER;
    return product ^ product >>> 32;
  }
}
