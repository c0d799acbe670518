package io.sluice.internal.sync;

import org.jspecify.annotations.Nullable;

/**
 * What goes back to Domino besides the values of fields.
 *
 * @param winner of every conflict; null if a person decides
 * @param originItem marks a created document as that of its row
 */
record WayBack(@Nullable Side winner, boolean creates, boolean deletes, String originItem) {}
