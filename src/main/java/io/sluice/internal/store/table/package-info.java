/**
 * Creates and widens the tables that processes declare, and reads and writes their rows in bulk.
 */
package io.sluice.internal.store.table;
