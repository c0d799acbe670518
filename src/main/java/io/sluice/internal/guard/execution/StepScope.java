package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.support.Causes;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * Where an exchange stands in a guarded route. It travels with the exchange, unseen by the route,
 * and so follows it to other threads.
 *
 * @param attempt null before and after the records of a message
 * @param ruling the nearest enclosing step that has a disposition of its own
 * @param caught what the enclosing {@code doTry} blocks catch
 * @param split counts the outermost splits that the message has entered
 */
public record StepScope(
    RouteTransaction passage,
    NestedTransaction layer,
    @Nullable RecordAttempt attempt,
    @Nullable Ruling ruling,
    List<Class<?>> caught,
    long split) {
  private static final String KEY = "SluiceCourse";

  public record Ruling(RouteStep step, Disposition disposition) {}

  /** What an exchange carries in place of a course. */
  public enum Mark implements SafeCopyProperty {
    NONE,
    /** It has left its record, as a tapped copy does. */
    APART,
    /** It is a record that was held or skipped, and has no result to aggregate. */
    LEFT_OUT;

    @Override
    public SafeCopyProperty safeCopy() {
      return this;
    }
  }

  /** A queue gives an exchange another origin, and that ends its course. */
  private record Carried(StepScope course, @Nullable Endpoint origin) implements SafeCopyProperty {
    @Override
    public SafeCopyProperty safeCopy() {
      return this;
    }
  }

  public static StepScope startOf(RouteTransaction passage) {
    return new StepScope(passage, passage.transaction().root(), null, null, List.of(), 0);
  }

  /** An exchange that a step has made anew belongs to the record of its thread. */
  public static @Nullable StepScope of(Exchange exchange) {
    SafeCopyProperty carried = carriedBy(exchange);
    if (carried instanceof Carried it && Objects.equals(it.origin(), exchange.getFromEndpoint())) {
      return it.course().isOver() ? null : it.course();
    }
    return carried == Mark.APART ? null : ScopeBinding.course();
  }

  private boolean isOver() {
    return passage.isOver() || (attempt != null && attempt.isOver());
  }

  public static SafeCopyProperty carriedBy(Exchange exchange) {
    SafeCopyProperty carried =
        exchange.getExchangeExtension().getSafeCopyProperty(KEY, SafeCopyProperty.class);
    return carried == null ? Mark.NONE : carried;
  }

  public static void put(Exchange exchange, SafeCopyProperty carried) {
    exchange.getExchangeExtension().setSafeCopyProperty(KEY, carried);
  }

  public void putOn(Exchange exchange) {
    put(exchange, new Carried(this, exchange.getFromEndpoint()));
  }

  public Transaction transaction() {
    return passage.transaction();
  }

  public StepFailures blame() {
    return attempt == null ? passage.blame() : attempt.blame();
  }

  /** The course within a step. */
  public StepScope into(RouteStep step) {
    NestedTransaction inner = ScopeBinding.innermost(layer);
    Ruling own = step.rulingBy(passage.route().tuning());
    long entered = attempt == null && step.isTop() ? passage.enterSplit(step) : split;
    if (inner == layer && own == null && step.caught().isEmpty() && entered == split) {
      return this;
    }
    return new StepScope(
        passage,
        inner,
        attempt,
        own == null ? ruling : own,
        Stream.concat(caught.stream(), step.caught().stream()).distinct().toList(),
        entered);
  }

  StepScope inLayer(NestedTransaction inner, @Nullable RecordAttempt of) {
    return new StepScope(passage, inner, of, ruling, caught, split);
  }

  /** The course of a part that can be undone by itself. */
  public StepScope deeper() {
    return inLayer(ScopeBinding.innermost(layer).inner(), attempt);
  }

  public Disposition disposition() {
    if (ruling != null) {
      return ruling.disposition();
    }
    return attempt == null ? Disposition.FAIL : passage.route().tuning().onFailure();
  }

  /** Whether a {@code doCatch} of the author's waits further out. */
  public boolean isCaught(Throwable failure) {
    return Causes.chainOf(failure).stream()
        .anyMatch(cause -> caught.stream().anyMatch(type -> type.isInstance(cause)));
  }

  /** Takes an exchange through some steps on this course, and waits for their end. */
  public void run(org.apache.camel.AsyncProcessor steps, Exchange exchange) {
    SafeCopyProperty before = carriedBy(exchange);
    putOn(exchange);
    ScopeBinding binding = ScopeBinding.to(this);
    try (binding) {
      passage.route().waiter().process(steps, exchange);
    } catch (RuntimeException e) {
      exchange.setException(e);
    } finally {
      put(exchange, before);
    }
  }
}
