package io.sluice.internal.quarantine.record;

/**
 * Records of one delivery that pass all or none.
 *
 * @param size how many were held, so that a group that has lost one is known
 */
public record RecordGroup(String key, long size) {}
