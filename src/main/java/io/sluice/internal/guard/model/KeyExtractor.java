package io.sluice.internal.guard.model;

import io.sluice.internal.format.Limits;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.snapshot.BodyCopy;
import io.sluice.internal.guard.snapshot.SnapshotMembers;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.run.state.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.model.ConvertBodyDefinition;
import org.apache.camel.model.UnmarshalDefinition;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.MessageHelper;
import org.jspecify.annotations.Nullable;

/** Reads the keys of a route's records. */
public final class KeyExtractor {
  private final GuardDefinition definition;
  private final Limits limits;
  private final @Nullable Expression whole;
  private final List<Expression> parts = new ArrayList<>();

  /** Adds a problem if the key is not a valid Simple expression. */
  public KeyExtractor(
      GuardDefinition definition, CamelContext context, Limits limits, Problems problems) {
    this.definition = definition;
    this.limits = limits;
    Located key = definition.isKeyless() ? null : definition.key();
    Expression parsed = null;
    try {
      if (key != null) {
        parsed = simple(key.text(), context);
        functionsIn(key.text()).stream()
            .filter(part -> !part.equals(key.text()))
            .forEach(part -> parts.add(simple(part, context)));
      }
    } catch (RuntimeException e) {
      problems.add(Objects.requireNonNull(key).place(), "key: " + Failures.reasonBehind(e));
    }
    whole = parsed;
  }

  private static Expression simple(String text, CamelContext context) {
    Expression expression = context.resolveLanguage("simple").createExpression(text);
    expression.init(context);
    return expression;
  }

  private static List<String> functionsIn(String text) {
    List<String> functions = new ArrayList<>();
    int start = text.indexOf("${");
    int depth = 0;
    for (int at = start + 1; start >= 0 && at < text.length(); at++) {
      depth += text.charAt(at) == '{' ? 1 : text.charAt(at) == '}' ? -1 : 0;
      if (depth == 0) {
        functions.add(text.substring(start, at + 1));
        start = text.indexOf("${", at);
        at = start;
      }
    }
    return functions;
  }

  /** The key at the top of a record, or null if it has none there. */
  public @Nullable String of(Exchange exchange, BodyCopy body) {
    if (definition.key() == null) {
      return body.ifInMemory().map(SnapshotMembers::idOf).orElse(null);
    }
    // Records that lack a part would share what is left, and supersede each other.
    for (Expression part : parts) {
      if (valueOf(part, exchange) == null) {
        return null;
      }
    }
    return whole == null ? null : valueOf(whole, exchange);
  }

  /**
   * The key after a step that has parsed the record or set headers, or null if it still has none.
   */
  public @Nullable String after(RouteStep step, Exchange exchange) {
    boolean parsed =
        step.node() instanceof UnmarshalDefinition || step.node() instanceof ConvertBodyDefinition;
    if (definition.key() == null) {
      return parsed ? of(exchange, BodyCopy.ofData(exchange.getMessage(), limits)) : null;
    }
    // Simple reads the incoming message, and Camel puts the step's result there only later.
    ExchangeHelper.prepareOutToIn(exchange);
    return of(exchange, BodyCopy.NONE);
  }

  private static @Nullable String valueOf(Expression expression, Exchange exchange) {
    Exception before = exchange.getException();
    try {
      String value = expression.evaluate(exchange, String.class);
      return value == null || value.isBlank() ? null : value;
    } catch (RuntimeException unreadable) {
      return null;
    } finally {
      exchange.setException(before);
      MessageHelper.resetStreamCache(exchange.getMessage());
    }
  }
}
