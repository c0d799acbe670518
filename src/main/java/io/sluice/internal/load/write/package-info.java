/**
 * Writes evaluated rows to the table, removes those that a delivery lacks, and reports each row to
 * the quarantine.
 */
package io.sluice.internal.load.write;
