package io.sluice.internal.run.kind;

/**
 * A call that a process has made for an event.
 *
 * @param status as the view {@code sluice_calls} has it
 */
public record MadeCall(String process, long number, String eventKey, String status) {}
