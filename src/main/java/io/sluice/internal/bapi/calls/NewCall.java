package io.sluice.internal.bapi.calls;

import io.sluice.internal.quarantine.record.HeldRecord;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about an event when it gets a call.
 *
 * @param digest of the call's values, by which a later change of the event is noticed
 * @param record the event's record in the quarantine, if it has one
 */
public record NewCall(String eventKey, long digest, @Nullable HeldRecord record) {}
