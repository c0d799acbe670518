package io.sluice.internal.bapi.mapping;

/**
 * Takes the place of a value that cannot be read or computed. It holds the event only if a field or
 * a rule uses the value.
 */
public record InvalidValue(String reason) {}
