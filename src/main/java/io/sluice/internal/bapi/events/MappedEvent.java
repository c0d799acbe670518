package io.sluice.internal.bapi.events;

import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.quarantine.record.RecordError;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An event after its rules and its mapping have been applied.
 *
 * @param digest of the call's values, by which a later change of the event is noticed
 * @param errors all errors in its data
 * @param sourceDigests its {@link SourceDigests}, if it comes from a table and may meet the
 *     quarantine
 */
public record MappedEvent(
    BusinessEvent source,
    CallValues call,
    long digest,
    List<RecordError> errors,
    Map<String, String> sourceDigests) {

  public @Nullable String key() {
    return source.key();
  }

  public EventOrigin origin() {
    return source.origin();
  }
}
