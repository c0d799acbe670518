package io.sluice.internal.quarantine.record;

/**
 * An error of a record in the quarantine.
 *
 * @param number counts the record's errors from 0
 * @param mended whether a recheck found it gone
 */
public record StoredError(long number, RecordError error, boolean mended) {}
