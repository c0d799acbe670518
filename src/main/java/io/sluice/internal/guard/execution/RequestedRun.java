package io.sluice.internal.guard.execution;

/** A run of another process that a {@code sluice:trigger} step has asked for. */
public record RequestedRun(String process, boolean full) {}
