/**
 * The interfaces that a file format implements, starting with {@code FormatReader}, and the helpers
 * that formats share for finding headers and lines of dashes.
 */
package io.sluice.internal.format.cursor;
