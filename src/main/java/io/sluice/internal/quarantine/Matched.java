package io.sluice.internal.quarantine;

/** A candidate, and what the quarantine has in its place. */
public record Matched<R extends Candidate>(R candidate, Match match) {}
