/**
 * The tables in which messages wait: the queue of each process, the keys that a held message
 * blocks, and the instances of {@code collect}.
 */
package io.sluice.internal.packaging.queue;
