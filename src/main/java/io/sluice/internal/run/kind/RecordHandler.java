package io.sluice.internal.run.kind;

import io.sluice.internal.quarantine.AmendmentBuilder;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.RecordType;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.pipeline.DeliverySource;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;

/**
 * All that a kind of files has to say about its records: how they are read, identified and stored,
 * how they are evaluated, and how they are applied. {@link StandardProcess} does the rest.
 */
public interface RecordHandler<R extends Candidate>
    extends RecordType<R>, DeliverySource.Format<R> {
  /** For each error code that can pass by itself, what it waits for. */
  Map<String, String> waitsFor();

  /**
   * Why a record cannot be applied now; nothing if it can. Writes nothing. A record that was read
   * with a {@code fault} may have shifted cells, so its content has to keep the fault, and this has
   * to report it.
   */
  List<RecordError> evaluate(Session session, R record);

  /**
   * Writes sound records, in their order, in the session. The quarantine knows only records that
   * have been held, so one that was applied before comes here again if it is delivered again. A
   * record that the database refuses is held, and the others are written again without it.
   */
  void apply(Session session, List<R> records);

  /** The record with an operator's new value, which is noted in the amendment. May refuse. */
  R fix(R record, String name, String value, AmendmentBuilder amendment);
}
