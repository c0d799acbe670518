/**
 * The warnings of loaded rows. A run reports the rows that it writes and removes, and the resolver
 * has them checked again when something else has changed.
 */
package io.sluice.internal.warning;
