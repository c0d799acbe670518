package io.sluice.internal.sync.merge;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Spares a first sync its lookups. If nothing was stored at the start of a run, the database can
 * only know the documents and keys that this run has seen.
 *
 * <p>Those are remembered by hash. A collision only costs a lookup.
 */
final class FirstSyncFilter {
  private static final int BITS = 1 << 25;

  /** Null if anything may be stored. */
  private @Nullable BitSet seen;

  FirstSyncFilter(boolean startsEmpty) {
    seen = startsEmpty ? new BitSet(BITS) : null;
  }

  boolean isActive() {
    return seen != null;
  }

  /** From now on, everything has to be looked up. */
  void switchOff() {
    seen = null;
  }

  /**
   * Notes a document's slot or a key, and returns whether it is certain that nothing is stored for
   * it.
   */
  boolean addIfNew(String name) {
    if (seen == null) {
      return false;
    }
    int bit = name.hashCode() & (BITS - 1);
    boolean first = !seen.get(bit);
    seen.set(bit);
    return first;
  }
}
