/**
 * Turns the bytes of a file into text: it unpacks gzip, decodes strictly, and keeps a bounded
 * window of the text in memory.
 */
package io.sluice.internal.format.io;
