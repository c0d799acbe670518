package io.sluice.internal.sync.merge;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.held.HeldDocument;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Spares a first sync its lookups. Where nothing was stored at the start, the database can know
 * only the documents and keys that the run has met. One that is mistaken for those is just looked
 * up.
 */
final class FirstSyncFilter {
  private static final int BITS = 1 << 25;

  private final Job job;

  /** By hash. Null where anything may be stored. */
  private @Nullable BitSet met;

  /** A run that sends stores documents that it has not met. */
  FirstSyncFilter(Job job, boolean sends) {
    this.job = job;
    if (!sends && job.tables().main().isEmpty() && job.agreements().isEmpty()) {
      met = new BitSet(BITS);
      new QuarantineReader(job.session(), job.run().process()).forEachLiveSlot(this::meet);
    }
  }

  /** Someone else may add rows meanwhile, which documents must find by their keys. */
  void beginChunk() {
    if (met != null && job.tables().hasNewRows()) {
      met = null;
    }
  }

  /** Whether the document surely has no row, no agreement and no record. True only once. */
  boolean isNew(MergedDocument candidate) {
    return meet(HeldDocument.slotOf(candidate.unid()));
  }

  /** Whether surely no row has the key. True only once. */
  boolean isNewKey(String key) {
    return meet(key);
  }

  private boolean meet(String name) {
    if (met == null) {
      return false;
    }
    int bit = name.hashCode() & (BITS - 1);
    boolean first = !met.get(bit);
    met.set(bit);
    return first;
  }
}
