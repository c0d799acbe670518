/** The declared columns of a process, and the typed rows that are made from a record's cells. */
package io.sluice.internal.rule.row;
