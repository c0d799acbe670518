package io.sluice.internal.run.kind;

import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Small files of one process, oldest first, that may share a transaction.
 *
 * @param files not yet checked or counted, and with no run as yet
 */
public record SmallFiles(Session session, String process, List<Delivery> files) {

  /**
   * A file that has been written.
   *
   * @param digest of its content, where a repeat of it is to be recognised
   */
  public record Loaded(Counts counts, @Nullable String digest) {}

  /** Those of the digests with which the process has loaded a file before. */
  public Set<String> loadedAmong(List<String> digests) {
    return Deliveries.loadedAmong(session, process, digests);
  }
}
