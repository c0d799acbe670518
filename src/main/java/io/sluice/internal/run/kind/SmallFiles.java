package io.sluice.internal.run.kind;

import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.DeliveryWriter;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Small files of one process, oldest first, that may share a transaction. */
public final class SmallFiles {
  private final List<Delivery> deliveries;
  private final List<Loaded> loaded = new ArrayList<>();

  /**
   * A file that has been written.
   *
   * @param id that of its run and its delivery
   */
  public record Loaded(long id, Counts counts, DeliveryWriter.Identity identity) {}

  /** The deliveries have not been checked or counted, and have no run as yet. */
  public SmallFiles(List<Delivery> deliveries) {
    this.deliveries = List.copyOf(deliveries);
  }

  public List<Delivery> deliveries() {
    return deliveries;
  }

  /** Ids for the runs of so many files, once it is clear that they will be written. */
  public static List<Long> nextIds(Session session, int files) {
    return session.dialect().nextIds(session, "sluice_run_id", files);
  }

  /**
   * Reports the next file as written. If none is, all that has been done is rolled back.
   *
   * @param digest of its content, where a repeat of it is to be recognised
   */
  public void add(long id, Counts counts, @Nullable String digest) {
    byte[] bytes = Uncheck.get(() -> deliveries.get(loaded.size()).content().open().readAllBytes());
    String sha256 = HexFormat.of().formatHex(Digests.start().digest(bytes));
    loaded.add(new Loaded(id, counts, new DeliveryWriter.Identity(sha256, digest, null)));
  }

  public List<Loaded> loaded() {
    return List.copyOf(loaded);
  }
}
