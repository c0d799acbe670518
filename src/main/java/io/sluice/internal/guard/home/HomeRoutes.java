package io.sluice.internal.guard.home;

import io.sluice.internal.guard.consumer.RouteSource;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.model.CalledRoutes;
import io.sluice.internal.guard.model.KeyExtractor;
import io.sluice.internal.guard.model.RouteOutline;
import io.sluice.internal.guard.weave.SavepointPolicy;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.reader.RouteFolder;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.camel.ProducerEndpoints;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.support.Causes;
import io.sluice.process.ConfigurationException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.PluginHelper;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** Loads the routes in a home's folder into a context that has yet to start. */
public final class HomeRoutes {
  private static final Pattern POSITION =
      Pattern.compile(" in file:.*?, line (\\d+), column (\\d+):");

  private HomeRoutes() {}

  /** Whether the home has route files, or process files of the kind {@code route}. */
  public static boolean areAny(PreparedProcesses processes) {
    return !RouteFolder.files(processes.settings().home()).isEmpty()
        || processes.definitions().all().stream().anyMatch(GuardDefinition.class::isInstance);
  }

  /**
   * Loads the routes, and returns those whose process is not disabled.
   *
   * @throws ConfigurationException with every mistake that can be seen before they are built
   */
  public static List<RouteOutline> load(CamelContext context, PreparedProcesses processes) {
    Home home = processes.settings().home();
    DataSource own = processes.database().dataSource();
    context.getRegistry().bind("sluice", new TransactionAwareDataSourceProxy(own));
    context.getRegistry().bind("PROPAGATION_REQUIRED", new SavepointPolicy());
    ProducerEndpoints.supplyDataSource(context, "sql:", own);
    Problems problems = new Problems();
    Map<Path, List<RouteDefinition>> byFile = new LinkedHashMap<>();
    for (Path file : RouteFolder.files(home)) {
      try {
        byFile.put(file, load(context, file));
      } catch (Exception e) {
        report(home.nameOf(file), Failures.reasonBehind(e), problems);
      }
    }
    problems.throwIfAny();
    RouteNames.assign(byFile, context, processes);
    List<RouteOutline> outlines = new ArrayList<>();
    for (RouteDefinition route : byFile.values().stream().flatMap(List::stream).toList()) {
      if (processes.definitions().disabled().contains(route.getId())) {
        remove(context, route);
      } else {
        outlines.add(new RouteOutline(route, context, processes));
      }
    }
    check(outlines, context, processes, problems);
    problems.throwIfAny();
    return outlines;
  }

  private static List<RouteDefinition> load(CamelContext context, Path file) throws Exception {
    ModelCamelContext model = (ModelCamelContext) context;
    Set<RouteDefinition> earlier = Set.copyOf(model.getRouteDefinitions());
    PluginHelper.getRoutesLoader(context).loadRoutes(new RouteFile(file));
    List<RouteDefinition> routes =
        model.getRouteDefinitions().stream().filter(it -> !earlier.contains(it)).toList();
    routes.stream()
        .filter(RouteDefinition::hasCustomIdAssigned)
        .forEach(it -> it.setId(context.resolvePropertyPlaceholders(it.getId())));
    return routes;
  }

  private static void remove(CamelContext context, RouteDefinition route) {
    try {
      ((ModelCamelContext) context).removeRouteDefinition(route);
    } catch (Exception e) {
      throw RuntimeCamelException.wrapRuntimeException(e);
    }
  }

  private static void report(String file, String reason, Problems problems) {
    Matcher at = POSITION.matcher(reason);
    if (at.find()) {
      Place place = new Place(file, Integer.parseInt(at.group(1)), Integer.parseInt(at.group(2)));
      problems.add(place, reason.substring(0, at.start()));
    } else {
      problems.add(new Place(file, 0, 0), reason);
    }
  }

  private static void check(
      List<RouteOutline> outlines,
      CamelContext context,
      PreparedProcesses processes,
      Problems problems) {
    Map<String, RouteOutline> byId =
        outlines.stream().collect(Collectors.toMap(RouteOutline::id, it -> it));
    List<String> known = new ArrayList<>(byId.keySet());
    Home home = processes.settings().home();
    known.addAll(RouteFolder.hostsRoutes(home));
    for (ProcessDefinition process : processes.definitions().all()) {
      if (process instanceof GuardDefinition definition) {
        RouteOutline outline = byId.get(definition.name());
        if (RouteOutline.isSluices(definition.name())) {
          problems.add(
              definition.basics().place(), "ids that start with \"sluice-\" are Sluice's own");
        } else if (outline != null) {
          new KeyExtractor(definition, context, processes.settings().limits(), problems);
          new CalledRoutes(outline).checkStepIds(definition, problems);
          String source = outline.route().getInput().getEndpointUri();
          RouteSource.check(source, definition, problems);
        } else if (!known.contains(definition.name()) && hasProcessFile(definition, home)) {
          problems.unknown(definition.basics().place(), "route", definition.name(), known);
        }
      }
    }
  }

  private static boolean hasProcessFile(GuardDefinition definition, Home home) {
    return home.root().resolve(definition.basics().place().file()).startsWith(home.processes());
  }

  /**
   * Turns Camel's failure to build or start a user's route into a mistake in the home. Empty for
   * any other failure.
   */
  public static Optional<ConfigurationException> mistakeIn(Throwable failure) {
    for (Throwable cause : Causes.chainOf(failure)) {
      String id =
          cause instanceof org.apache.camel.FailedToCreateRouteException it
              ? it.getRouteId()
              : cause instanceof org.apache.camel.FailedToStartRouteException it
                  ? it.getRouteId()
                  : null;
      if (id != null && !RouteOutline.isSluices(id)) {
        Throwable reason = Objects.requireNonNullElse(cause.getCause(), cause);
        return Optional.of(
            new ConfigurationException(
                "The route %s cannot start: %s".formatted(id, Failures.reasonBehind(reason))));
      }
    }
    return Optional.empty();
  }

  /**
   * A route file as a YAML resource. Camel would read its path as a URI, and choose the loader by
   * its extension.
   */
  private static final class RouteFile extends org.apache.camel.support.ResourceSupport {
    private final Path file;

    RouteFile(Path file) {
      super("file", "file:" + file.getFileName().toString().replaceFirst("[^.]+$", "yaml"));
      this.file = file;
    }

    @Override
    public boolean exists() {
      return true;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      return Files.newInputStream(file);
    }
  }
}
