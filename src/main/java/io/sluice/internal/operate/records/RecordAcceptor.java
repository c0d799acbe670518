package io.sluice.internal.operate.records;

import io.sluice.internal.quarantine.OperatorActions;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.kind.PreparedProcess;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Accepts held records in spite of their rules. Only open errors count, so nothing is accepted that
 * the operator could not see.
 *
 * @param only the code of the one rule to accept; null for all that hold a record
 */
record RecordAcceptor(@Nullable String only, String reason) {

  /** Accepts a record or refuses, and returns its open errors that are not accepted. */
  List<RecordError> accept(OperatorActions actions, PreparedProcess process, HeldRecord record) {
    Set<String> rules = process.acceptableCodes();
    List<RecordError> open =
        RecordErrors.openOf(actions.session(), List.of(record.id()))
            .getOrDefault(record.id(), List.of());
    List<String> chosen =
        open.stream()
            .map(RecordError::code)
            .filter(code -> only == null || only.equals(code))
            .distinct()
            .toList();
    List<String> codes = chosen.stream().filter(rules::contains).toList();
    HeldRecord accepted = record.with(record.acceptance().plus(codes, actions.actor(), reason));
    List<RecordError> unfit = process.unfitValues(actions.session(), accepted);
    if (!unfit.isEmpty()) {
      throw new RefusedException(
          "Record %d cannot be accepted, since its values do not fit their columns. Fix %s first: %s"
              .formatted(record.id(), unfit.get(0).code(), unfit.get(0).message()));
    }
    if (codes.isEmpty()) {
      throw new RefusedException(
          "Record %d cannot be accepted in spite of %s. Only a lookup, parent or check can be overruled."
              .formatted(record.id(), String.join(", ", chosen)));
    }
    actions.accept(accepted, String.join(", ", codes) + ": " + reason);
    return open.stream().filter(error -> !accepted.acceptance().covers(error.code())).toList();
  }
}
