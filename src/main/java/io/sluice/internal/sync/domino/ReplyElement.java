package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * One element of a reply: a document, or the error that Domino has sent in its place.
 *
 * @param document null if the element is an error
 */
record ReplyElement(@Nullable Document document, ObjectNode error) {}
