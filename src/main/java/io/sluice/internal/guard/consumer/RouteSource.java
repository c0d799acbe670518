package io.sluice.internal.guard.consumer;

import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.run.camel.FileSources;
import io.sluice.internal.run.camel.StepUris;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.inbox.ConsumedFiles;
import io.sluice.internal.run.inbox.RemovedFiles.Grown;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.jspecify.annotations.Nullable;

/** The endpoint that a guarded route consumes from, and what happens there around each message. */
public final class RouteSource {
  private static final long PAUSE_MILLIS = 50;

  private final GuardedRoute route;
  private final Installation installation;
  private final ConsumedFiles consumed;
  private final Consumer<Grown> beforeReturn;
  private final Endpoint endpoint;
  private final @Nullable JmsSource jms;
  private final FileBackOff backOff;
  private final List<Consumer<Exchange>> afterEachMessage = new CopyOnWriteArrayList<>();
  private volatile boolean hasEverFailed;

  /**
   * Configures the endpoint, whose consumer must not have been created yet.
   *
   * @param beforeReturn is told of a grown file that is about to come back
   */
  public RouteSource(GuardedRoute route, Installation installation, Consumer<Grown> beforeReturn) {
    this.beforeReturn = beforeReturn;
    this.route = route;
    this.installation = installation;
    endpoint = route.route().getEndpoint();
    if (endpoint instanceof GenericFileEndpoint<?> files) {
      FileSources.takeEachVersionInOrder(files);
      FileSources.rememberOnlyWhenTaken(files);
      FileSources.rememberMany(files, installation.isSteady());
    }
    consumed = installation.filesConsumedBy(route.name(), endpoint);
    jms = JmsSource.configure(endpoint);
    backOff = new FileBackOff(installation.isSteady());
  }

  /** Reports the options with which a consumer would lose or double a message after a failure. */
  public static void check(Route route, GuardDefinition definition, Problems problems) {
    reportStranding(FileSources.strandingOption(route.getEndpoint()), definition, problems);
    if (isKafka(route)) {
      KafkaRedelivery.check(route, definition, problems);
    }
  }

  /** The same, as far as the URI shows them before the route is built. */
  public static void check(String uri, GuardDefinition definition, Problems problems) {
    reportStranding(FileSources.strandingOption(uri), definition, problems);
  }

  private static void reportStranding(
      Optional<String> option, GuardDefinition definition, Problems problems) {
    option.ifPresent(
        name ->
            problems.add(
                definition.basics().place(),
                "the route %s cannot be guarded with %s, which strands a file after a crash or a failed run. %s"
                    .formatted(definition.name(), name, FileSources.INSTEAD_OF_STRANDING)));
  }

  /** Goes by the name of the class, since a host may not have it. */
  static boolean isKafka(Route route) {
    return route.getEndpoint().getClass().getName().endsWith(".kafka.KafkaEndpoint");
  }

  GuardedRoute route() {
    return route;
  }

  FileBackOff backOff() {
    return backOff;
  }

  boolean hasEverFailed() {
    return hasEverFailed;
  }

  void afterEachMessage(Consumer<Exchange> action) {
    afterEachMessage.add(action);
  }

  /** Null unless it is a JMS endpoint that receives each message in a transaction. */
  public @Nullable JmsSource transactedJms() {
    return jms != null && jms.isTransacted() ? jms : null;
  }

  public MessageOrigin originOf(Exchange exchange) throws IOException {
    return MessageOrigin.of(route, jms != null, exchange);
  }

  /** The file of a message, if it has one. To be asked before the steps change the exchange. */
  public @Nullable GenericFile<?> fileOf(Exchange exchange) {
    return MessageOrigin.fileOf(endpoint, exchange);
  }

  /** Whether a file has to wait for one that has met an outage, and was listed by the same poll. */
  public boolean isBehindAnother(GenericFile<?> file) {
    return MessageOrigin.leavesFailedFiles(endpoint) && backOff.isBehindAnother(file);
  }

  /** Whether a file runs although an earlier one, which a receiver has refused, is still there. */
  public boolean isTriedAhead(MessageOrigin origin) {
    String file = origin.file();
    return file != null && backOff.isLater(file);
  }

  /** Waits while the process is paused. A caller that waits for a reply is refused instead. */
  public void awaitResuming() throws InterruptedException {
    while (installation.isPaused(route.name())) {
      if (installation.of(route.name()).isStopping()
          || !installation.isSteady()
          || StepUris.directIn(endpoint.getEndpointUri()).isPresent()
          || HeldReply.isHttp(endpoint)) {
        throw new RejectedExecutionException(route.name() + " is paused");
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  /** To be called after each message, whether it has passed or failed. */
  public void messageEnded(Exchange exchange, @Nullable GenericFile<?> file, Outage outage) {
    hasEverFailed |= exchange.isFailed();
    if (file != null && exchange.isFailed()) {
      backOff.failed(file, MessageOrigin.leavesFailedFiles(endpoint) ? outage : Outage.NONE);
    } else if (file != null) {
      backOff.passed(file);
    }
    afterEachMessage.forEach(action -> action.accept(exchange));
  }

  /**
   * Watches a file that the consumer is about to remove. A sender that had only stalled may go on
   * writing to it.
   *
   * @param resumable whether the route would take only the new records of the grown file. If not,
   *     the file does not come back, and a failed run names it
   */
  public void watchForGrowth(MessageOrigin origin, boolean resumable) {
    consumed.watch(origin.local(), origin.length(), resumable);
  }

  public boolean watchesForGrowth() {
    return consumed.areWatched();
  }

  private boolean comesBack(Grown file) {
    if (file.resumable()) {
      beforeReturn.accept(file);
    } else {
      installation.logFailedRun(
          route.name(),
          file.place().getFileName()
              + " has grown after it was taken, and only its first part has run. Undo that part, and send the whole file again. It is kept as "
              + file.aside());
    }
    return file.resumable();
  }

  /** Puts the watched files that have grown back into their folder. */
  void restoreGrownFiles() {
    consumed.restoreGrown(this::comesBack);
  }
}
