package io.sluice.internal.guard.model;

import java.util.Optional;
import java.util.function.Consumer;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.model.AggregationStrategyAwareDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.SplitDefinition;
import org.jspecify.annotations.Nullable;

/**
 * The aggregation strategy of a split, multicast or recipient list. Camel's model has no common
 * type that gives it for all three.
 */
public record StepAggregation(
    @Nullable AggregationStrategy bean,
    @Nullable String ref,
    @Nullable String method,
    @Nullable String allowsNull,
    Consumer<@Nullable AggregationStrategy> setter)
    implements AggregationStrategyAwareDefinition<SplitDefinition> {
  /** Empty if the step has none of its own. */
  public static Optional<StepAggregation> of(ProcessorDefinition<?> node) {
    StepAggregation found = null;
    if (node instanceof SplitDefinition it) {
      found =
          new StepAggregation(
              it.getAggregationStrategyBean(),
              it.getAggregationStrategy(),
              it.getAggregationStrategyMethodName(),
              it.getAggregationStrategyMethodAllowNull(),
              it::setAggregationStrategy);
    } else if (node instanceof MulticastDefinition it) {
      found =
          new StepAggregation(
              it.getAggregationStrategyBean(),
              it.getAggregationStrategy(),
              it.getAggregationStrategyMethodName(),
              it.getAggregationStrategyMethodAllowNull(),
              it::setAggregationStrategy);
    } else if (node instanceof RecipientListDefinition<?> it) {
      found =
          new StepAggregation(
              it.getAggregationStrategyBean(),
              it.getAggregationStrategy(),
              it.getAggregationStrategyMethodName(),
              it.getAggregationStrategyMethodAllowNull(),
              it::setAggregationStrategy);
    }
    return Optional.ofNullable(found).filter(it -> it.bean() != null || it.ref() != null);
  }

  @Override
  public SplitDefinition aggregationStrategy(AggregationStrategy strategy) {
    throw new UnsupportedOperationException("it is only read");
  }

  @Override
  public SplitDefinition aggregationStrategy(String name) {
    throw new UnsupportedOperationException("it is only read");
  }

  @Override
  public @Nullable AggregationStrategy getAggregationStrategyBean() {
    return bean;
  }

  @Override
  public @Nullable String getAggregationStrategyRef() {
    return ref;
  }

  @Override
  public @Nullable String getAggregationStrategyMethodName() {
    return method;
  }

  @Override
  public @Nullable String getAggregationStrategyMethodAllowNull() {
    return allowsNull;
  }
}
