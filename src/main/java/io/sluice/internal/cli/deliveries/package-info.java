/** The commands that list, undo and retry deliveries, and that trace a row. */
package io.sluice.internal.cli.deliveries;
