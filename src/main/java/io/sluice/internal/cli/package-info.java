/**
 * The command line. This package parses it and reports failures, and those below it have the
 * commands. None of it is in the library jar.
 */
package io.sluice.internal.cli;
