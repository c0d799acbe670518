package io.sluice.internal.process;

import io.sluice.internal.process.problem.Place;
import io.sluice.internal.store.metadata.TableSpec;

/**
 * The table that a process fills.
 *
 * @param removesRows whether a run may delete rows, which rules out sharing the table
 */
public record ProcessTarget(TableSpec table, Place place, boolean removesRows) {}
