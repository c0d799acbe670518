package io.sluice.internal.operate.errors;

import java.time.Instant;

/** How many records of a process are held with one code: a row of {@code sluice_open_errors}. */
public record ErrorCodeCount(
    String process,
    String code,
    long openRows,
    Instant firstSeen,
    Instant lastSeen,
    String waitsFor) {}
