package io.sluice.internal.run.transacted;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.spi.TransactedPolicy;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ReflectionUtils;

/** Reads the policies of {@code transacted} steps, without needing camel-spring. */
public final class TransactedSteps {
  private TransactedSteps() {}

  /**
   * Whether a step has the policy {@code REQUIRES_NEW}. Camel begins that twice, in the step's
   * error handler and in the step, and the second would suspend the record's connection.
   */
  public static boolean beginsTwice(ProcessorDefinition<?> node, CamelContext context) {
    return node instanceof TransactedDefinition step
        && templateOf(step, context)
            .filter(
                it -> it.getPropagationBehavior() == TransactionDefinition.PROPAGATION_REQUIRES_NEW)
            .isPresent();
  }

  /** The manager and the settings of a step's transactions, if they are Spring's. */
  static Optional<TransactionTemplate> templateOf(TransactedDefinition step, CamelContext context) {
    Object policy = policyOf(step, context);
    if (policy == null) {
      // Camel makes a policy of the only manager.
      Set<PlatformTransactionManager> all =
          context.getRegistry().findByType(PlatformTransactionManager.class);
      return all.stream().filter(any -> all.size() == 1).findAny().map(TransactionTemplate::new);
    }
    Method getter = ReflectionUtils.findMethod(policy.getClass(), "getTransactionTemplate");
    return getter != null
            && ReflectionUtils.invokeMethod(getter, policy) instanceof TransactionTemplate template
        ? Optional.of(template)
        : Optional.empty();
  }

  private static @Nullable Object policyOf(TransactedDefinition step, CamelContext context) {
    if (step.getPolicy() != null) {
      return step.getPolicy();
    } else if (step.getRef() != null) {
      String name = context.resolvePropertyPlaceholders(step.getRef());
      return context.getRegistry().lookupByName(name.replaceFirst("^#(bean:)?", ""));
    }
    Set<TransactedPolicy> all = context.getRegistry().findByType(TransactedPolicy.class);
    return all.size() == 1
        ? all.iterator().next()
        : context.getRegistry().lookupByNameAndType("PROPAGATION_REQUIRED", TransactedPolicy.class);
  }
}
