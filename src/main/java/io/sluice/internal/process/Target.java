package io.sluice.internal.process;

import io.sluice.internal.store.TableSpec;

/**
 * The table that a process fills.
 *
 * @param removesRows whether a run may delete rows, which rules out sharing the table
 */
public record Target(TableSpec table, Place place, boolean removesRows) {}
