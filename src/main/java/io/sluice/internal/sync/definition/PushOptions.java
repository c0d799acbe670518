package io.sluice.internal.sync.definition;

import org.jspecify.annotations.Nullable;

/**
 * How a sync writes to Domino: who wins conflicts, and whether it creates and deletes documents.
 *
 * @param winner the side that wins conflicts; null if a person decides
 * @param originItem the item that links a created document to its row
 */
public record PushOptions(
    @Nullable SyncSide winner, boolean creates, boolean deletes, String originItem) {}
