package io.sluice.internal.packaging.consumer;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.message.BodySplitter;
import io.sluice.internal.run.camel.FileSources;
import io.sluice.internal.run.camel.ProducerEndpoints;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.inbox.ConsumedFiles;
import io.sluice.internal.run.state.Failures;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.spi.BrowsableEndpoint;
import org.apache.camel.support.MessageHelper;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs any Camel consumer in a route that sends each exchange to {@code sluice:message}, so that
 * the consumer acknowledges a message only once it is durable.
 */
final class RouteConsumer implements InterfaceConsumer {
  private static final Logger LOG = LoggerFactory.getLogger(RouteConsumer.class);
  private static final long TICK_MILLIS = 10;
  private static final long BACK_OFF_MILLIS = 2000;

  private final Installation installation;
  private final String process;
  private final String routeId;
  private final Endpoint endpoint;
  private final @Nullable GrownMessageFiles grown;
  private final AtomicLong taken = new AtomicLong();
  private volatile boolean failed;
  private volatile boolean halted;
  private boolean polled;

  RouteConsumer(
      Installation installation,
      PackageDefinition definition,
      Interface via,
      BodySplitter splitter,
      String uri) {
    this.installation = installation;
    process = definition.name();
    routeId = "sluice-from-" + process + "/" + via.name();
    CamelContext context = installation.context();
    ProducerEndpoints.supplyDataSource(
        context, uri, installation.processes().database().dataSource());
    endpoint = context.getEndpoint(uri);
    if (endpoint instanceof GenericFileEndpoint<?> files) {
      requireEachFileOnce(files);
      FileSources.rememberOnlyWhenTaken(files);
      ConsumedFiles.skipHidden(files);
    }
    if (endpoint instanceof FileEndpoint files) {
      grown = new GrownMessageFiles(installation, definition, via, splitter, files);
      files.setPollStrategy(grown);
    } else {
      grown = null;
    }
    if (!installation.isSteady() && endpoint instanceof ScheduledPollEndpoint polling) {
      polling.setStartScheduler(false);
      polling.setSendEmptyMessageWhenIdle(false);
    }
    installation.addRoute(routeId, route("sluice:message:" + process + "/" + via.name()));
  }

  private static void requireEachFileOnce(GenericFileEndpoint<?> files) {
    Optional<String> stranding = FileSources.strandingOption(files);
    if (stranding.isPresent()) {
      throw new IllegalArgumentException(
          "%s would strand a file after a crash. %s"
              .formatted(stranding.get(), FileSources.INSTEAD_OF_STRANDING));
    }
    // Ids are not enough: they are forgotten after the retention, and a message may lack one.
    boolean skipsRepeats =
        FileSources.remembers(files)
            && files.getIdempotentRepository() != null
            && !(files.getIdempotentRepository() instanceof MemoryIdempotentRepository);
    if (!FileSources.removes(files) && !skipsRepeats) {
      throw new IllegalArgumentException(
          "the files would stay where they are, and be recorded again. Set move or delete=true, or else noop=true and an idempotentRepository that outlasts a restart");
    }
  }

  /** This is no template, since Camel would parse the user's URI a second time as a parameter. */
  private RouteBuilder route(String target) {
    return new RouteBuilder() {
      @Override
      public void configure() throws Exception {
        Producer producer = getContext().getEndpoint(target).createProducer();
        from(endpoint)
            .routeId(routeId)
            .errorHandler(noErrorHandler())
            .process(exchange -> record(exchange, producer))
            .id(routeId + "/record");
      }
    };
  }

  /**
   * After a failure, a consumer that works through a list would go on with the next message, which
   * would overtake this one. So for such a consumer an outage is retried here, and if that ends
   * without success, all later messages are refused.
   */
  private void record(Exchange exchange, Producer producer) throws Exception {
    boolean worksThroughList =
        endpoint instanceof ScheduledPollEndpoint || endpoint.getEndpointUri().startsWith("seda:");
    if (worksThroughList && halted) {
      throw new RejectedExecutionException("an earlier message could not be taken");
    }
    while (true) {
      try {
        if (grown == null) {
          producer.process(exchange);
        } else {
          grown.record(exchange, producer);
        }
        taken.incrementAndGet();
        return;
      } catch (Exception e) {
        failed = true;
        installation.failed(process, Failures.reasonBehind(e));
        boolean outage = worksThroughList && e instanceof RejectedExecutionException;
        if (!outage || !installation.isSteady() || installation.isStopping()) {
          if (outage) {
            halted = true;
          }
          throw e;
        }
        LOG.error("{} cannot go on for now: {}", process, Failures.reasonBehind(e));
        Thread.sleep(BACK_OFF_MILLIS);
        MessageHelper.resetStreamCache(exchange.getMessage());
      }
    }
  }

  @Override
  public void start() {
    halted = false;
  }

  @Override
  public boolean drain() throws InterruptedException {
    Route route = installation.context().getRoute(routeId);
    long before = taken.get();
    if (!installation.isSteady()
        && route != null
        && route.getConsumer() instanceof ScheduledPollConsumer consumer) {
      poll(consumer);
    }
    // It looks twice, since a message that has just left a seda queue is not yet in flight.
    for (int looks = 0; looks < 2 && !installation.isStopping(); ) {
      Thread.sleep(TICK_MILLIS);
      looks = isBusy() ? 0 : looks + 1;
    }
    return taken.get() != before;
  }

  /**
   * A consumer that removes its files is polled until it finds none. Any other is polled once,
   * since it may give the same again.
   */
  private void poll(ScheduledPollConsumer consumer) {
    boolean removesFiles =
        endpoint instanceof GenericFileEndpoint<?> files && FileSources.removes(files);
    for (long before = -1;
        before != taken.get()
            && !failed
            && (removesFiles || !polled)
            && !installation.isStopping(); ) {
      before = taken.get();
      polled = true;
      consumer.run();
    }
  }

  private boolean isBusy() {
    return installation.context().getInflightRepository().size(routeId) > 0
        || (endpoint.getEndpointUri().startsWith("seda:")
            && endpoint instanceof BrowsableEndpoint queue
            && queue.getBrowseStatus(1).size() > 0);
  }
}
