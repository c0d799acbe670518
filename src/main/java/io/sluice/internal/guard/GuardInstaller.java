package io.sluice.internal.guard;

import io.sluice.internal.guard.consumer.FileBackOff;
import io.sluice.internal.guard.consumer.JmsSource;
import io.sluice.internal.guard.consumer.KafkaRedelivery;
import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.guard.consumer.RouteConsumers;
import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.home.RouteNames;
import io.sluice.internal.guard.message.MessageRunner;
import io.sluice.internal.guard.model.CalledRoutes;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.KeyExtractor;
import io.sluice.internal.guard.model.RecordTops;
import io.sluice.internal.guard.model.RouteOutline;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.model.StepEffects;
import io.sluice.internal.guard.weave.RouteRebuilder;
import io.sluice.internal.guard.weave.RouteWeaver;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.process.reader.RouteFolder;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.camel.FileSources;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Session;
import io.sluice.process.ConfigurationException;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.RoutePolicySupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Guards the routes of one context: those that it has, and each that it builds from now on. */
final class GuardInstaller extends LifecycleStrategySupport {
  private static final Logger LOG = LoggerFactory.getLogger(GuardInstaller.class);

  private final RouteKind kind;
  private final Installation installation;
  private final CamelContext context;
  private final PreparedProcesses processes;
  private final RouteConsumers consumers;
  private final Set<String> guarded = new java.util.concurrent.ConcurrentSkipListSet<>();

  /** Those whose route Camel has yet to finish, or has failed to build. */
  private final Map<RouteDefinition, RouteWeaver> weavers = new ConcurrentHashMap<>();

  GuardInstaller(RouteKind kind, Installation installation) {
    this.kind = kind;
    this.installation = installation;
    context = installation.context();
    processes = installation.processes();
    consumers = new RouteConsumers(installation);
  }

  void install() {
    context.addLifecycleStrategy(this);
    installation.add(consumers);
    Set<RouteDefinition> built = new LinkedHashSet<>();
    for (RouteDefinition route : List.copyOf(((ModelCamelContext) context).getRouteDefinitions())) {
      String id = route.getRouteId();
      if (id != null && context.getRouteController().getRouteStatus(id) != null && guards(id)) {
        requireOwnId(route);
        new CalledRoutes(new RouteOutline(route, context, processes), context, processes)
            .routes()
            .forEach(outline -> built.add(outline.route()));
      }
    }
    RouteRebuilder.rebuild(context, built);
  }

  private boolean guards(String id) {
    return kind.guards(id) && !processes.definitions().disabled().contains(id);
  }

  @Override
  public void onRouteContextCreate(Route route) {
    String id = route.getRouteId();
    boolean callable = StepEffects.directIn(route.getEndpoint().getEndpointUri()).isPresent();
    if (!(route.getRoute() instanceof RouteDefinition definition)
        || RouteKind.isSluices(id)
        || !(callable || guards(id))) {
      return;
    }
    unweave(definition);
    RouteProcess process = guards(id) ? admit(requireOwnId(definition)) : null;
    if (process != null) {
      supplyDataSource(new RouteOutline(definition, context, processes));
    }
    RouteOutline outline = new RouteOutline(definition, context, processes);
    GuardedRoute built = process == null ? null : prepare(process, route, outline);
    RouteWeaver weaver = new RouteWeaver(route, outline);
    weavers.put(definition, weaver);
    weaver.watchSteps(step -> mayBeIgnored(step, callable));
    if (built != null) {
      weaver.guard(new MessageRunner(built));
    }
    route
        .getRoutePolicyList()
        .add(
            new RoutePolicySupport() {
              @Override
              public void onInit(Route ready) {
                unweave(definition);
                Optional.ofNullable(built).ifPresent(GuardInstaller.this::serve);
              }
            });
  }

  private static String requireOwnId(RouteDefinition route) {
    if (!route.hasCustomIdAssigned()) {
      String source = route.getInput().getEndpointUri().replaceFirst("(?s)\\?.*", "");
      throw new ConfigurationException(
          "The route from %s has no id of its own, and cannot be guarded: Camel calls it %s now, and may give that name and its held records to another route at the next start. Give it an id with routeId(...)."
              .formatted(Secrets.mask(source), route.getRouteId()));
    }
    return route.getRouteId();
  }

  private void unweave(RouteDefinition definition) {
    Optional.ofNullable(weavers.remove(definition)).ifPresent(RouteWeaver::unweave);
  }

  private RouteProcess admit(String id) {
    Located name = new Located(id, new Place("the route " + id, 0, 0));
    RouteProcess process = (RouteProcess) installation.admit(kind, name);
    if (!guarded.contains(id)) {
      try (Session session = processes.database().session()) {
        ConsumerRun.failInterrupted(session, id, installation.clock().instant());
        session.commit();
      }
    }
    return process;
  }

  private void supplyDataSource(RouteOutline start) {
    for (RouteOutline outline : new CalledRoutes(start, context, processes).routes()) {
      StepEffects reach = outline.reach();
      outline.steps().forEach(step -> reach.uriOf(step.node()).ifPresent(reach::supplyDataSource));
    }
  }

  private GuardedRoute prepare(RouteProcess process, Route route, RouteOutline outline) {
    Problems problems = new Problems();
    KeyExtractor keys =
        new KeyExtractor(process.definition(), context, processes.settings().limits(), problems);
    CalledRoutes calls = new CalledRoutes(outline, context, processes);
    calls.check(process.definition(), problems);
    MessageOrigin.checkSource(
        FileSources.strandingOption(route.getEndpoint()), process.definition(), problems);
    if (RouteConsumers.isKafka(route)) {
      KafkaRedelivery.check(route, process.definition(), problems);
    }
    problems.throwIfAny();
    if (route.getEndpoint() instanceof GenericFileEndpoint<?> files) {
      FileSources.takeEachVersionInOrder(files);
      FileSources.rememberOnlyWhenTaken(files);
      FileSources.rememberMany(files, installation.isSteady());
    }
    return new GuardedRoute(
        installation,
        process,
        route,
        outline,
        keys,
        new RecordTops(outline, processes),
        JmsSource.arrange(route.getEndpoint()),
        new FileBackOff(installation.isSteady()),
        calls.pause(),
        context
            .getExecutorServiceManager()
            .newSingleThreadScheduledExecutor(route, "sluice-commit"),
        new CopyOnWriteArrayList<>(),
        PluginHelper.getAsyncProcessorAwaitManager(context));
  }

  private boolean mayBeIgnored(RouteStep step, boolean callable) {
    for (ProcessDefinition definition : processes.definitions().all()) {
      boolean applies = definition.name().equals(step.route()) || callable;
      if (applies
          && definition instanceof GuardDefinition tuning
          && (tuning.onFailure() == Disposition.IGNORE
              || tuning.dispositionOf(step.id()) == Disposition.IGNORE)) {
        return true;
      }
    }
    return false;
  }

  private void serve(GuardedRoute route) {
    route.tops().prepareReplays(route.route());
    route.process().serve(route);
    consumers.pace(route);
    if (guarded.add(route.name())
        && (!kind.isOfHome() || RouteNames.isOutOfPlace(route.outline().route()))) {
      noteRoutes(route.name());
    }
  }

  private synchronized void noteRoutes(String added) {
    Home home = processes.settings().home();
    Set<String> names = new TreeSet<>(kind.isOfHome() ? RouteFolder.hostsRoutes(home) : guarded);
    names.add(added);
    try {
      RouteFolder.noteHostsRoutes(home, names);
    } catch (IOException e) {
      LOG.warn("The sluice command will not know the guarded routes: {}", Failures.reasonOf(e));
    }
  }
}
