/**
 * The one way of a run through its records: stage the delivery, then read, evaluate, apply and
 * commit each chunk.
 */
package io.sluice.internal.run.pipeline;
