package io.sluice.internal.load.survey;

import io.sluice.internal.store.column.RowHasher;
import io.sluice.internal.support.LongMap;
import io.sluice.internal.support.ScratchFile;

/**
 * A set of the identities of rows. It keeps 127 bits of hash for each in memory, and those beyond
 * the limit of that in the scratch file.
 */
final class KeptKeys {
  private final RowHasher first = new RowHasher();
  private final RowHasher second = new RowHasher();
  private final LongMap hashes = new LongMap(0);
  private final ScratchFile.Texts others;

  KeptKeys(ScratchFile scratch) {
    others = scratch.newMap();
  }

  void add(String identity) {
    long hash = first.hash(identity);
    long known = hashes.get(hash);
    long check = checkOf(identity);
    if (known != check && (known != LongMap.ABSENT || !hashes.put(hash, check))) {
      others.add(identity);
    }
  }

  boolean has(String identity) {
    return hashes.get(first.hash(identity)) == checkOf(identity) || others.has(identity);
  }

  private long checkOf(String identity) {
    return second.hash(identity) | 1;
  }
}
