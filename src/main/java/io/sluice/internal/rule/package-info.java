/**
 * Checks a process's rules and derived columns against the database, and evaluates them on chunks
 * of rows.
 */
package io.sluice.internal.rule;
