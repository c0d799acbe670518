package io.sluice.internal.packaging.queue;

/** A position in the queue of a process. Within a partition, later messages have higher numbers. */
public record QueuePlace(int partition, long number) {}
