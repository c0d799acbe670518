package io.sluice.internal.guard.model;

import org.apache.camel.AsyncProcessor;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.reifier.TransactedReifier;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.jspecify.annotations.Nullable;

/**
 * A place in a route where records start: an outermost split, or the start of a route without one.
 *
 * @param name what its held records are stored under. It stays the same across restarts
 * @param split null if the record is the whole message
 * @param steps all that one record goes through
 */
public record RecordTop(String name, @Nullable RouteStep split, AsyncProcessor steps) {
  /** The name of the top of a route without a split. */
  static final String MESSAGE = "message";

  /** Whether the name is an id that the route's author has given. */
  static boolean isId(String name) {
    return !name.matches("(message|split)( \\d+)?");
  }

  public boolean isMessage() {
    return split == null;
  }

  /**
   * The top for a retry, whose steps are wrapped in each {@code transacted} that lies around the
   * split.
   */
  RecordTop forRetry(Route route) {
    if (split == null) {
      return this;
    }
    Processor wrapped = steps;
    for (RouteStep around : split.ancestors().toList()) {
      if (around.node() instanceof TransactedDefinition transacted) {
        wrapped = new TransactedReifier(route, transacted).resolvePolicy().wrap(route, wrapped);
      }
    }
    return new RecordTop(name, split, AsyncProcessorConverterHelper.convert(wrapped));
  }
}
