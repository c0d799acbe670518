/**
 * Opens a file of any format as records, and checks its trailer. The formats are registered in
 * {@code RecordReaders}.
 */
package io.sluice.internal.format.read;
