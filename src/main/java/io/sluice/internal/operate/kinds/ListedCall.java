package io.sluice.internal.operate.kinds;

import io.sluice.internal.operate.access.Redaction;
import org.jspecify.annotations.Nullable;

/** A row of the view {@code sluice_calls}. */
public record ListedCall(
    String process,
    long number,
    String eventKey,
    String status,
    @Nullable String response,
    @Nullable String document) {

  ListedCall redacted(Redaction redaction) {
    return response == null
        ? this
        : new ListedCall(
            process, number, eventKey, status, redaction.withoutQuotation(response), document);
  }
}
