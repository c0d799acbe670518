package io.sluice.internal.guard.model;

import org.apache.camel.AsyncProcessor;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.reifier.TransactedReifier;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.jspecify.annotations.Nullable;

/**
 * Where in a route its records start.
 *
 * @param name outlasts a restart, unlike the ids that Camel makes up
 * @param split null if the record is the whole message
 * @param steps all that one record goes through
 */
public record RecordTop(String name, @Nullable RouteStep split, AsyncProcessor steps) {
  /** The name of the top of a route without a split. */
  static final String MESSAGE = "message";

  /** Whether the author has given the name. */
  static boolean isId(String name) {
    return !name.matches("(message|split)( \\d+)?");
  }

  public boolean isMessage() {
    return split == null;
  }

  /** For a record that goes through by itself: within each {@code transacted} around its split. */
  RecordTop alone(Route route) {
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
