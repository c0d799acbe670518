package io.sluice.internal.packaging.queue;

import org.jspecify.annotations.Nullable;

/**
 * An ordering key whose messages have left the queue undelivered, usually because the first is
 * held.
 *
 * @param name the ordering key
 * @param record the id of the held record that its first messages belong to, if they are held
 * @param bundled whether that record is a bundle
 */
public record BlockedKey(String name, @Nullable Long record, boolean bundled) {}
