package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.support.Digests;
import io.sluice.internal.support.ScratchFile;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a delivery goes on to repeat a record that an operator has fixed or discarded. An
 * earlier record of the same key then does not end that decision. The delivery is read for this
 * only once such a record has turned up.
 */
public final class LaterRepeats {
  private final QuarantineReader reader;
  private final Function<RecordData, String> fingerprints;
  private final Consumer<Consumer<Candidate>> delivery;
  private final ScratchFile scratch;
  private ScratchFile.@Nullable Texts lastPositions;

  /**
   * Reads nothing yet.
   *
   * @param fingerprints as {@link RecordType#fingerprint} gives them
   * @param delivery reads the delivery anew, and visits each of its records
   */
  public LaterRepeats(
      QuarantineReader reader,
      Function<RecordData, String> fingerprints,
      Consumer<Consumer<Candidate>> delivery,
      ScratchFile scratch) {
    this.reader = reader;
    this.fingerprints = fingerprints;
    this.delivery = delivery;
    this.scratch = scratch;
  }

  /** The position counts from 1, among the records that {@code delivery} visits. */
  boolean comesAfter(HeldRecord decided, long position) {
    if (lastPositions == null) {
      lastPositions = read();
    }
    return lastPositions.count(Digests.of(fingerprints.apply(decided.data()))) > position;
  }

  /** To be called when an operator may have decided about further records. */
  void forget() {
    lastPositions = null;
  }

  private ScratchFile.Texts read() {
    SlotFilter decided = new SlotFilter();
    reader.forEachDecided(record -> decided.add(fingerprints.apply(record.data())));
    ScratchFile.Texts positions = scratch.newMap();
    AtomicLong position = new AtomicLong();
    delivery.accept(
        candidate -> {
          position.incrementAndGet();
          String fingerprint = candidate.fingerprint();
          if (decided.mayHave(fingerprint)) {
            positions.put(Digests.of(fingerprint), position.toString());
          }
        });
    return positions;
  }
}
