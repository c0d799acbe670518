package io.sluice.internal.guard;

import io.sluice.internal.guard.consumer.RouteConsumers;
import io.sluice.internal.guard.consumer.RouteSource;
import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.home.RouteNames;
import io.sluice.internal.guard.message.MessageRunner;
import io.sluice.internal.guard.message.ReplacedFiles;
import io.sluice.internal.guard.model.CalledRoutes;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RouteOutline;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.retry.RetryTarget;
import io.sluice.internal.guard.weave.RouteRebuilder;
import io.sluice.internal.guard.weave.RouteWeaver;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.process.reader.RouteFolder;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.camel.ProducerEndpoints;
import io.sluice.internal.run.camel.StepUris;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.state.Cause;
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
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.RoutePolicySupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Guards the routes of one context: those that it has already, and each that it builds later. */
final class GuardInstaller extends LifecycleStrategySupport {
  private static final Logger LOG = LoggerFactory.getLogger(GuardInstaller.class);

  private final Installation installation;
  private final Kind kind;
  private final Predicate<String> selected;
  private final boolean ofHome;
  private final CamelContext context;
  private final PreparedProcesses processes;
  private final RouteConsumers consumers;
  private final Map<String, MessageRunner> runners = new ConcurrentHashMap<>();
  private final Set<String> guarded = new ConcurrentSkipListSet<>();

  /** The weavers of the routes that Camel is still building, or has failed to build. */
  private final Map<RouteDefinition, RouteWeaver> weavers = new ConcurrentHashMap<>();

  /**
   * Guards nothing before {@link #install}.
   *
   * @param selected chooses the routes to guard, by their ids
   * @param ofHome whether the routes are a home's, and not a host application's
   */
  GuardInstaller(Installation installation, Kind kind, Predicate<String> selected, boolean ofHome) {
    this.installation = installation;
    this.kind = kind;
    this.selected = selected;
    this.ofHome = ofHome;
    context = installation.context();
    processes = installation.processes();
    consumers = new RouteConsumers(installation);
  }

  void install() {
    context.addLifecycleStrategy(this);
    installation.add(consumers);
    installation.add(this::endRollingRuns);
    Set<RouteDefinition> built = new LinkedHashSet<>();
    for (RouteDefinition route : List.copyOf(((ModelCamelContext) context).getRouteDefinitions())) {
      String id = route.getRouteId();
      if (id != null && context.getRouteController().getRouteStatus(id) != null && guards(id)) {
        requireOwnId(route);
        new CalledRoutes(outlineOf(route)).routes().forEach(outline -> built.add(outline.route()));
      }
    }
    RouteRebuilder.rebuild(context, built);
  }

  private boolean guards(String id) {
    return !RouteOutline.isSluices(id)
        && selected.test(id)
        && !processes.definitions().disabled().contains(id);
  }

  private RouteOutline outlineOf(RouteDefinition route) {
    return new RouteOutline(route, context, processes);
  }

  /**
   * The steps of every {@code direct:} route are intercepted too, since a guarded route may call
   * it.
   */
  @Override
  public void onRouteContextCreate(Route route) {
    String id = route.getRouteId();
    boolean callable = StepUris.directIn(route.getEndpoint().getEndpointUri()).isPresent();
    if (!(route.getRoute() instanceof RouteDefinition model)
        || RouteOutline.isSluices(id)
        || !(callable || guards(id))) {
      return;
    }
    unweave(model);
    if (guards(id)) {
      guard(route, model, callable);
    } else {
      weave(route, outlineOf(model), callable);
    }
  }

  private void guard(Route route, RouteDefinition model, boolean callable) {
    RouteProcess process = register(requireOwnId(model));
    supplyDataSource(outlineOf(model));
    // Whether an SQL step can be undone depends on the data source, so this outline is made anew.
    RouteOutline outline = outlineOf(model);
    Problems problems = new Problems();
    RouteSource.check(route, process.definition(), problems);
    GuardedRoute guardedRoute =
        GuardedRoute.of(route, process.definition(), outline, processes, problems);
    RouteSource source =
        new RouteSource(
            guardedRoute, installation, file -> ReplacedFiles.recall(guardedRoute, file));
    MessageRunner runner = new MessageRunner(guardedRoute, source, process.state(), installation);
    runners.put(process.name(), runner);
    weave(route, outline, callable).guard(guardedRoute.tops(), runner);
    endWithRoute(route, runner);
    whenBuilt(
        route,
        () -> {
          guardedRoute.tops().prepareRetries(route);
          process.setRoute(
              new RetryTarget(guardedRoute, other -> installation.announce(other, Cause.MANUAL)));
          consumers.add(source);
          if (guarded.add(process.name()) && (!ofHome || RouteNames.isOutOfPlace(model))) {
            noteRouteName(process.name());
          }
        });
  }

  private RouteWeaver weave(Route route, RouteOutline outline, boolean callable) {
    RouteWeaver weaver = new RouteWeaver(route, outline);
    weavers.put(outline.route(), weaver);
    weaver.interceptSteps(step -> mayBeIgnored(step, callable));
    whenBuilt(route, () -> unweave(outline.route()));
    return weaver;
  }

  private void unweave(RouteDefinition model) {
    Optional.ofNullable(weavers.remove(model)).ifPresent(RouteWeaver::unweave);
  }

  /** Runs an action once Camel has built the steps, and before it creates the consumer. */
  private static void whenBuilt(Route route, Runnable action) {
    route
        .getRoutePolicyList()
        .add(
            new RoutePolicySupport() {
              @Override
              public void onInit(Route built) {
                action.run();
              }
            });
  }

  private static void endWithRoute(Route route, MessageRunner runner) {
    route
        .getRoutePolicyList()
        .add(
            new RoutePolicySupport() {
              @Override
              public void onStop(Route stopped) {
                runner.endRollingRuns();
              }

              @Override
              public void onRemove(Route removed) {
                runner.close();
              }
            });
  }

  private boolean endRollingRuns() {
    boolean any = false;
    for (MessageRunner runner : runners.values()) {
      any |= runner.endRollingRuns();
    }
    return any;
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

  /**
   * The process of a route. The first time, the runs that a crash has left open are marked as
   * failed.
   */
  private RouteProcess register(String id) {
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
    DataSource own = processes.database().dataSource();
    new CalledRoutes(start)
        .steps()
        .forEach(step -> ProducerEndpoints.supplyDataSource(context, step.uri(), own));
  }

  private boolean mayBeIgnored(RouteStep step, boolean callable) {
    for (ProcessDefinition process : processes.definitions().all()) {
      if ((callable || process.name().equals(step.route()))
          && process instanceof GuardDefinition definition
          && (definition.onFailure() == Disposition.IGNORE
              || definition.dispositionOf(step.id()) == Disposition.IGNORE)) {
        return true;
      }
    }
    return false;
  }

  /** Writes the name into the home, since the command cannot find it in a route file. */
  private synchronized void noteRouteName(String added) {
    Home home = processes.settings().home();
    Set<String> names = new TreeSet<>(ofHome ? RouteFolder.hostsRoutes(home) : guarded);
    names.add(added);
    try {
      RouteFolder.noteHostsRoutes(home, names);
    } catch (IOException e) {
      LOG.warn("The sluice command will not know the guarded routes: {}", Failures.reasonOf(e));
    }
  }
}
