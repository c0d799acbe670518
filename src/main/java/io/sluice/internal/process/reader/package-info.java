/**
 * Finds the process files of a home, reads the keys that all kinds share, and passes the rest to
 * each kind's {@link io.sluice.internal.process.reader.DefinitionReader}.
 */
package io.sluice.internal.process.reader;
