/**
 * Files that overlap with earlier ones: repeated, grown, cut in the middle of a row, or written in
 * parts.
 */
package io.sluice.internal.load.overlap;
