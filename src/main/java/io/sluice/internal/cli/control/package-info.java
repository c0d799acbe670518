/** The commands that show and control processes: status, runs, audit, trigger, pause and resume. */
package io.sluice.internal.cli.control;
