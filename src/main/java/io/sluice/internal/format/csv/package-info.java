/** Reads CSV: finds the separator and the header, and scans the fields in place. */
package io.sluice.internal.format.csv;
