/**
 * Finds the row of each document and merges the two, field by field. The result says what is to be
 * written, held or sent. Nothing here writes.
 */
package io.sluice.internal.sync.merge;
