/**
 * Collects the mistakes in a configuration with their positions, suggests corrections, and keeps
 * secrets out of messages.
 */
package io.sluice.internal.process.problem;
