package io.sluice.internal.run.camel;

import io.sluice.internal.run.host.PersistenceUnits;
import io.sluice.internal.store.Database;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/**
 * Finds the further databases that a route or an endpoint names, also in the {@code direct:} routes
 * that it may call. Only those who name one pay for committing in two databases. Thread-safe.
 */
public final class DatabaseSearch implements Supplier<StepDatabases> {
  private static final Set<String> SENDING_ANYWHERE =
      Set.of("recipientList", "routingSlip", "dynamicRouter");
  private static final Pattern QUERY =
      Pattern.compile("(?is)[\\w-]+:\\s*select\\s+(?![\\w.]+\\s*\\((?!.*\\bfrom\\b)).*");

  private final StepUris uris;
  private final Database database;
  private final Consumer<Walk> start;
  private volatile @Nullable Result last;

  /**
   * What a search has found.
   *
   * @param routes how many the context had, or -1 if a further one could change nothing
   */
  private record Result(StepDatabases databases, int routes) {}

  private DatabaseSearch(CamelContext context, Database database, Consumer<Walk> start) {
    uris = new StepUris(context);
    this.database = database;
    this.start = start;
  }

  public static DatabaseSearch from(
      RouteDefinition route, CamelContext context, Database database) {
    return new DatabaseSearch(context, database, walk -> walk.enter(route));
  }

  public static DatabaseSearch from(String uri, CamelContext context, Database database) {
    return new DatabaseSearch(
        context, database, walk -> walk.follow(new StepUris(context).resolved(uri)));
  }

  /** Whether the address of an SQL step shows that it only reads. */
  public static boolean isQuery(String uri) {
    return QUERY.matcher(uri).matches();
  }

  /** A host may add a called route at any time, so this is to be asked for each transaction. */
  @Override
  public StepDatabases get() {
    Result known = last;
    if (known == null || (known.routes() >= 0 && known.routes() != countRoutes())) {
      int routes = countRoutes();
      Walk walk = new Walk();
      if (!database.named().names().isEmpty()) {
        start.accept(walk);
      }
      known =
          new Result(
              new StepDatabases(
                  database.dataSource(),
                  walk.named,
                  !walk.written.isEmpty(),
                  walk.written.size() > 1,
                  PersistenceUnits.on(database.dataSource(), uris.context())),
              walk.isOpenEnded ? routes : -1);
      last = known;
    }
    return known.databases();
  }

  private int countRoutes() {
    return ((ModelCamelContext) uris.context()).getRouteDefinitions().size();
  }

  private final class Walk {
    final Set<RouteDefinition> entered = new HashSet<>();
    final Set<NamedDataSource> named = new HashSet<>();
    final Set<NamedDataSource> written = new HashSet<>();
    boolean isOpenEnded;

    void enter(RouteDefinition route) {
      if (entered.add(route)) {
        for (ProcessorDefinition<?> node :
            ProcessorDefinitionHelper.filterTypeInOutputs(
                route.getOutputs(), ProcessorDefinition.class)) {
          if (SENDING_ANYWHERE.contains(node.getShortName())) {
            enterAll();
          }
          uris.uriOf(node).ifPresent(this::follow);
        }
      }
    }

    void follow(String uri) {
      String direct = StepUris.directIn(uri).orElse(null);
      if (StepUris.schemeOf(uri).isEmpty() || (direct != null && direct.contains("${"))) {
        enterAll();
      } else if (direct != null) {
        List<RouteDefinition> called = uris.directRoutes(direct::equals);
        isOpenEnded |= called.isEmpty();
        called.forEach(this::enter);
      } else {
        NamedDataSource.behind(uris.dataSourceOf(uri)).ifPresent(it -> note(it, uri));
      }
    }

    private void note(NamedDataSource source, String uri) {
      named.add(source);
      if (!isQuery(uri)) {
        written.add(source);
      }
    }

    private void enterAll() {
      isOpenEnded = true;
      uris.directRoutes(any -> true).forEach(this::enter);
    }
  }
}
