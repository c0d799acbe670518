package io.sluice.internal.quarantine.index;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.support.Credentials;
import io.sluice.internal.support.Digests;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entries of the {@link ErrorIndex}. An entry is one number: a hash of the error's code, a hash
 * of its missing value, and the place of the record's id in its block. Equal hashes prove nothing,
 * so whoever finds a record by them has to evaluate it.
 */
public final class IndexEntries {
  /** Stands for a value that is not known, and so may be any. */
  public static final long ANY_VALUE = 0;

  private static final int ID_BITS = 10;
  private static final int VALUE_BITS = 42;

  /** How many ids a block covers. */
  static final int BLOCK_IDS = 1 << ID_BITS;

  private IndexEntries() {}

  public static long hashOfCode(String code) {
    return Digests.brief(code) >>> (ID_BITS + VALUE_BITS);
  }

  /** Blanks do not count, since a database ignores them at the end of a text of fixed length. */
  public static long hashOfValue(@Nullable String value) {
    return value == null || value.contains(Credentials.MASK)
        ? ANY_VALUE
        : Digests.brief(withoutBlanks(value)) >>> (Long.SIZE - VALUE_BITS);
  }

  private static String withoutBlanks(String value) {
    StringBuilder text = new StringBuilder(value.length());
    for (int i = 0; i < value.length(); i++) {
      if (!Character.isWhitespace(value.charAt(i))) {
        text.append(value.charAt(i));
      }
    }
    return text.toString();
  }

  static long of(long id, RecordError error) {
    return of(id, error.code(), error.missingValue());
  }

  static long of(long id, String code, @Nullable String value) {
    return (((hashOfCode(code) << VALUE_BITS) | hashOfValue(value)) << ID_BITS) | (id % BLOCK_IDS);
  }

  /** The lowest id of the block that has the given one. */
  static long blockOf(long id) {
    return id - id % BLOCK_IDS;
  }

  static long idOf(long block, long entry) {
    return block + (entry & (BLOCK_IDS - 1));
  }

  static long codeOf(long entry) {
    return entry >>> (ID_BITS + VALUE_BITS);
  }

  static long valueOf(long entry) {
    return (entry >>> ID_BITS) & ((1L << VALUE_BITS) - 1);
  }

  /** Sorts the array, and returns each of its entries once. */
  static long[] distinct(long[] entries) {
    Arrays.sort(entries);
    int kept = 0;
    for (long entry : entries) {
      if (kept == 0 || entries[kept - 1] != entry) {
        entries[kept++] = entry;
      }
    }
    return Arrays.copyOf(entries, kept);
  }

  static byte[] encode(long[] entries) {
    ByteBuffer bytes = ByteBuffer.allocate(entries.length * Long.BYTES);
    bytes.asLongBuffer().put(entries);
    return bytes.array();
  }

  static long[] decode(byte @Nullable [] bytes) {
    if (bytes == null) {
      return new long[0];
    }
    long[] entries = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(entries);
    return entries;
  }
}
