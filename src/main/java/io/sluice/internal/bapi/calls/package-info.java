/**
 * The calls of bapi processes, and the tables in which their numbers, statuses and answers are
 * stored.
 */
package io.sluice.internal.bapi.calls;
