package io.sluice.internal.guard.consumer;

import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.run.camel.EndpointUri;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.scheduler.BackOff;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.component.kafka.KafkaClientFactory;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;

/** Has Kafka offer a message again whose run has failed. Camel's consumer would commit past it. */
public final class KafkaRedelivery {
  private static final long TICK_MILLIS = 50;

  private final Installation installation;
  private final AtomicInteger failures = new AtomicInteger();
  private volatile String failedAt = "";

  private KafkaRedelivery(Installation installation) {
    this.installation = installation;
  }

  /** Reports the options with which a consumer does not go back to just the failed message. */
  public static void check(Route route, GuardDefinition tuning, Problems problems) {
    KafkaEndpoint endpoint = (KafkaEndpoint) route.getEndpoint();
    if (isDeclinedBy(endpoint)) {
      return;
    }
    BiConsumer<String, String> refuse =
        (option, harm) ->
            problems.add(
                tuning.basics().place(),
                "the route %s cannot be guarded with %s: after a failed run, %s. Remove it"
                    .formatted(tuning.name(), option, harm));
    if (endpoint.getConfiguration().isBatching()) {
      refuse.accept("batching", "messages that have passed would come again in another batch");
    }
    if (endpoint.getConfiguration().getSeekTo() != null) {
      refuse.accept("seekTo", "the consumer would jump there again and not to the failed message");
    }
  }

  private static boolean isDeclinedBy(KafkaEndpoint endpoint) {
    return new EndpointUri(endpoint.getEndpointUri()).sets("breakOnFirstError", "false");
  }

  /** To be called before the route's consumer is made. */
  static void arrange(GuardedRoute route) {
    KafkaEndpoint endpoint = (KafkaEndpoint) route.route().getEndpoint();
    if (isDeclinedBy(endpoint)) {
      return;
    }
    endpoint.getConfiguration().setBreakOnFirstError(true);
    if (!(endpoint.getKafkaClientFactory() instanceof Anchoring)) {
      endpoint.setKafkaClientFactory(new Anchoring(endpoint.getKafkaClientFactory()));
    }
    if (route.installation().isSteady()) {
      route.afterEachMessage().add(new KafkaRedelivery(route.installation())::backOff);
    }
  }

  /** The messages before the failed one may come again too, so a success ends no series. */
  private void backOff(Exchange exchange) {
    if (!exchange.isFailed()) {
      return;
    }
    String position = MessageOrigin.kafkaPositionOf(exchange).toString();
    if (!position.equals(failedAt)) {
      failedAt = position;
      failures.set(0);
    }
    long until = System.nanoTime() + BackOff.after(failures.incrementAndGet()).toNanos();
    try {
      while (System.nanoTime() - until < 0 && !installation.isStopping()) {
        Thread.sleep(TICK_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Commits where a new group begins. After a failure Camel connects anew, and a group without an
   * offset would begin at the end of the topic once more.
   */
  @SuppressWarnings("rawtypes") // As in Camel's interface.
  private record Anchoring(KafkaClientFactory authors) implements KafkaClientFactory {
    @Override
    public Consumer getConsumer(Properties properties) {
      Consumer<?, ?> consumer = authors.getConsumer(properties);
      Set<TopicPartition> anchored = new HashSet<>();
      InvocationHandler handler =
          (proxy, method, arguments) -> {
            try {
              Object result = method.invoke(consumer, arguments);
              if (result instanceof ConsumerRecords<?, ?> polled) {
                anchor(consumer, polled, anchored);
              }
              return result;
            } catch (InvocationTargetException e) {
              throw e.getTargetException();
            }
          };
      return (Consumer)
          Proxy.newProxyInstance(
              Consumer.class.getClassLoader(), new Class<?>[] {Consumer.class}, handler);
    }

    private static void anchor(
        Consumer<?, ?> consumer, ConsumerRecords<?, ?> polled, Set<TopicPartition> anchored) {
      if (polled.isEmpty() || anchored.containsAll(consumer.assignment())) {
        return;
      }
      Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
      // Should one of the calls below fail, the next poll must bring these records again.
      polled.partitions().forEach(it -> consumer.seek(it, polled.records(it).get(0).offset()));
      Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(consumer.assignment());
      for (TopicPartition partition : consumer.assignment()) {
        if (committed.get(partition) == null) {
          starts.put(partition, new OffsetAndMetadata(consumer.position(partition)));
        }
      }
      consumer.commitSync(starts);
      polled.nextOffsets().forEach(consumer::seek);
      anchored.addAll(consumer.assignment());
    }

    @Override
    public Producer getProducer(Properties properties) {
      return authors.getProducer(properties);
    }

    @Override
    public String getBrokers(KafkaConfiguration configuration) {
      return authors.getBrokers(configuration);
    }
  }
}
