/**
 * Finds the held records that could pass now, so that a look or a release leaves the others alone.
 */
package io.sluice.internal.run.release;
