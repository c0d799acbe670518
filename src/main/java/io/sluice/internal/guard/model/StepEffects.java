package io.sluice.internal.guard.model;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.model.DelayDefinition;
import org.apache.camel.model.EnrichDefinition;
import org.apache.camel.model.ExecutorServiceAwareDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.OnCompletionDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.SendDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.ThreadsDefinition;
import org.apache.camel.model.ThrottleDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.reifier.ProcessorReifier;
import org.apache.camel.support.CamelContextHelper;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/**
 * Finds out where a step sends to, and whether its effect is undone with its record.
 *
 * @param own Sluice's data source
 */
public record StepEffects(CamelContext context, DataSource own) {
  /** Components that only change the message, call other steps, or have no effect that matters. */
  private static final Set<String> HARMLESS =
      Set.of(
          "bean",
          "class",
          "dataformat",
          "direct",
          "freemarker",
          "jolt",
          "jslt",
          "json-validator",
          "language",
          "log",
          "mock",
          "mustache",
          "validator",
          "velocity",
          "xslt",
          "xslt-saxon");

  private static final Pattern NAMED_SOURCE =
      Pattern.compile("[?&](?i:data-?source)=#?(?:bean:)?([^&]+)");
  private static final Pattern SCHEME = Pattern.compile("([\\w+-]+):");
  public static final String UNKNOWN = "where it sends to is known only when it runs";

  /** Null if all that the step itself does is undone with its record. */
  @Nullable String whyNotUndoable(ProcessorDefinition<?> node) {
    return switch (node.getShortName()) {
      case "wireTap" -> "the copy goes its own way";
      case "aggregate", "resequence" -> "it keeps messages, and sends them on later";
      case "idempotentConsumer" -> "its repository is outside the transaction";
      case "poll", "pollEnrich" -> "it consumes from another endpoint";
      case "recipientList", "routingSlip", "dynamicRouter" -> UNKNOWN;
      default -> uriOf(node).map(this::whyNotUndoable).orElse(null);
    };
  }

  /** The URI that a step sends to, with placeholders resolved. Empty if the step does not send. */
  public Optional<String> uriOf(ProcessorDefinition<?> node) {
    String written;
    if (node instanceof SendDefinition<?> send) {
      written = send.getEndpointUri();
    } else if (node instanceof ToDynamicDefinition send) {
      written = send.getUri();
    } else if (node instanceof EnrichDefinition enrich) {
      written = enrich.getExpression().getExpression();
    } else {
      return Optional.empty();
    }
    return Optional.of(resolved(Objects.toString(written, "")));
  }

  public String resolved(String text) {
    try {
      return Objects.requireNonNullElse(context.resolvePropertyPlaceholders(text), "");
    } catch (IllegalArgumentException leftToCamel) {
      return text;
    }
  }

  private @Nullable String whyNotUndoable(String uri) {
    String scheme = schemeOf(uri);
    if (HARMLESS.contains(scheme) || uri.matches("sluice:(//)?(trigger|flatten).*")) {
      return null;
    } else if (scheme.isEmpty()) {
      return UNKNOWN;
    } else if (scheme.equals("jdbc")) {
      Object source =
          context.getRegistry().lookupByName(uri.replaceFirst("jdbc:(//)?([^?]*).*", "$2"));
      return joinsOwn(source) ? null : "it takes a connection of its own";
    } else if (scheme.equals("sql") || context.hasComponent(scheme) instanceof SqlComponent) {
      return usesOwn(uri, scheme) ? null : "it uses another data source";
    }
    return scheme.startsWith("http")
        ? "it is an HTTP call"
        : scheme + ": is outside the transaction";
  }

  private boolean usesOwn(String uri, String scheme) {
    Matcher named = NAMED_SOURCE.matcher(uri);
    Object source =
        named.find()
            ? context.getRegistry().lookupByName(named.group(1))
            : context.getComponent(scheme) instanceof SqlComponent sql ? sql.getDataSource() : null;
    return own.equals(source) || joinsOwn(source);
  }

  private boolean joinsOwn(@Nullable Object source) {
    return source instanceof TransactionAwareDataSourceProxy proxy
        && own.equals(proxy.getTargetDataSource());
  }

  public static String schemeOf(String uri) {
    Matcher scheme = SCHEME.matcher(uri);
    return scheme.lookingAt() ? scheme.group(1) : "";
  }

  /** The name in a {@code direct:} URI. */
  public static Optional<String> directIn(String uri) {
    return schemeOf(uri).equals("direct")
        ? Optional.of(uri.replaceFirst("(?s)direct:(//)?([^?]*).*", "$2"))
        : Optional.empty();
  }

  boolean isParallel(ProcessorDefinition<?> node) {
    String flag =
        node instanceof SplitDefinition it
            ? it.getParallelProcessing()
            : node instanceof MulticastDefinition it
                ? it.getParallelProcessing()
                : node instanceof RecipientListDefinition<?> it
                    ? it.getParallelProcessing()
                    : node instanceof OnCompletionDefinition it ? it.getParallelProcessing() : null;
    return Boolean.TRUE.equals(CamelContextHelper.parseBoolean(context, flag))
        || (node instanceof ExecutorServiceAwareDefinition<?> pooled
            && !(node instanceof DelayDefinition
                || node instanceof ThrottleDefinition
                || node instanceof ThreadsDefinition)
            && (pooled.getExecutorServiceBean() != null || pooled.getExecutorServiceRef() != null));
  }

  boolean isDisabled(ProcessorDefinition<?> node) {
    return ProcessorReifier.isDisabled(context, node);
  }
}
