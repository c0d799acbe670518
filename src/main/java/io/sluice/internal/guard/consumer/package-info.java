/**
 * Sets up the consumer of a guarded route so that a failed message comes again, paces it, and
 * identifies its messages.
 */
package io.sluice.internal.guard.consumer;
