/**
 * The tables in which messages wait: the queue of each process with its partitions, the keys that a
 * held message blocks, and the instances of {@code collect}.
 */
package io.sluice.internal.packaging.queue;
