/** The commands that belong to one kind: calls, flat, messages and conflicts. */
package io.sluice.internal.cli.kinds;
