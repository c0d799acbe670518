/**
 * Works out from the journal what table, history and quarantine would be had the deliveries come
 * otherwise, and makes them so: after a late file, and for an undo. It also tells the life of a
 * row.
 */
package io.sluice.internal.load.timeline;
