/** The commands that set up and check a home: init, draft, check and guard. */
package io.sluice.internal.cli.setup;
