/**
 * What the rest of Sluice knows of a process: its definition, the files that it takes, the tables
 * that it fills, and the processes that it depends on.
 */
package io.sluice.internal.process;
