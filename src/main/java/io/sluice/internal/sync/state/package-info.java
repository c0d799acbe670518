/**
 * What a sync remembers between runs, in Sluice's own tables: its checkpoint, the last agreed
 * values of each document, and the log of changed rows.
 */
package io.sluice.internal.sync.state;
