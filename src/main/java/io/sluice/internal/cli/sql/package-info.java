/** The command {@code sql}, which runs a user's statements and prints the results. */
package io.sluice.internal.cli.sql;
