/**
 * The run from SQL to Domino: it patches, creates and deletes documents for the rows that have
 * changed, and holds what Domino refuses.
 */
package io.sluice.internal.sync.push;
