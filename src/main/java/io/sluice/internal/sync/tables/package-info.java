/** Reads and writes the tables that a sync fills, and creates their indexes and triggers. */
package io.sluice.internal.sync.tables;
