/** Prints tables, JSON and log lines, so that no data can control the terminal. */
package io.sluice.internal.cli.output;
