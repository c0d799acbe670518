/**
 * Takes chunks of documents through the merge, writes their rows, and records the outcomes. Both
 * directions of a sync use it.
 */
package io.sluice.internal.sync.write;
