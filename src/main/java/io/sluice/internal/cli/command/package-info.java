/** What all commands share: their interface, the common options and the exit statuses. */
package io.sluice.internal.cli.command;
