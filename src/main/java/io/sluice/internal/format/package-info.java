/**
 * The types with which files are described and read, whatever their format. A {@link
 * io.sluice.internal.format.FileLayout} and a list of {@link io.sluice.internal.format.FileField}s
 * go in, and {@link io.sluice.internal.format.SourceRecord}s come out. The way in is {@code
 * read.RecordReaders}.
 */
package io.sluice.internal.format;
