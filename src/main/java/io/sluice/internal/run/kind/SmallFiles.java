package io.sluice.internal.run.kind;

import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.state.Counts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Small files of one process, oldest first, that may share a transaction. */
public final class SmallFiles {
  private final List<Delivery> deliveries;
  private final List<Loaded> loaded = new ArrayList<>();

  /**
   * A file that has been written.
   *
   * @param digest of its content, where a repeat of it is to be recognised
   */
  public record Loaded(Counts counts, @Nullable String digest) {}

  /** The deliveries have not been checked or counted, and have no run as yet. */
  public SmallFiles(List<Delivery> deliveries) {
    this.deliveries = List.copyOf(deliveries);
  }

  public List<Delivery> deliveries() {
    return deliveries;
  }

  /** Reports the next file as written. If none is, all that has been done is rolled back. */
  public void add(Loaded file) {
    loaded.add(file);
  }

  public List<Loaded> loaded() {
    return List.copyOf(loaded);
  }
}
