/**
 * Writes and reads the tables in which people correct held records, as CSV or Excel. It tells their
 * corrections from the changes that a spreadsheet makes by itself.
 */
package io.sluice.internal.format.grid;
