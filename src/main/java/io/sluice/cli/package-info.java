/** The entry point of the {@code sluice} command, which the launcher names. */
package io.sluice.cli;
