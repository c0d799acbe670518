package io.sluice.internal.sync.definition;

import org.jspecify.annotations.Nullable;

/**
 * What goes back to Domino besides the values of fields.
 *
 * @param winner of every conflict; null if a person decides
 * @param originItem marks a created document as that of its row
 */
public record PushOptions(
    @Nullable SyncSide winner, boolean creates, boolean deletes, String originItem) {}
