package io.sluice.internal.run.camel;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** Makes routes from the templates in the jar. */
public final class Templates {
  private final CamelContext context;
  private final Set<String> loaded = new HashSet<>();

  public Templates(CamelContext context) {
    this.context = context;
  }

  /** Adds a route from the template {@code sluice-TEMPLATE} in {@code FILE.yaml}. */
  public void addRoute(
      String file, String template, String routeId, Map<String, Object> parameters) {
    try {
      if (loaded.add(file)) {
        String location = "classpath:io/sluice/templates/" + file + ".yaml";
        PluginHelper.getRoutesLoader(context)
            .loadRoutes(ResourceHelper.resolveMandatoryResource(context, location));
      }
      context.addRouteFromTemplate(routeId, "sluice-" + template, parameters);
    } catch (Exception e) {
      throw RuntimeCamelException.wrapRuntimeException(e);
    }
  }

  /** Adds the one route of a template, under the template's own id. */
  public void addRoute(String file, String template, Map<String, Object> parameters) {
    addRoute(file, template, "sluice-" + template, parameters);
  }
}
