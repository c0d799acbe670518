package io.sluice.standin;

import org.jspecify.annotations.Nullable;

/**
 * A request that the Domino stand-in has received.
 *
 * @param call null if the stand-in knows none such
 * @param uri path and query, as sent
 * @param body empty for an upload
 */
public record DominoRequest(@Nullable DominoCall call, String method, String uri, String body) {}
