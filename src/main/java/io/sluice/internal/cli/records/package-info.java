/** The commands for the held records of any kind: quarantine and errors. */
package io.sluice.internal.cli.records;
