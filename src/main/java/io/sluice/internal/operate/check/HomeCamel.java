package io.sluice.internal.operate.check;

import io.sluice.internal.component.SluiceComponent;
import io.sluice.internal.guard.home.HomeRoutes;
import io.sluice.internal.guard.home.ProtectionReport;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.process.ConfigurationException;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.component.properties.PropertiesComponent;
import org.apache.camel.main.SimpleMainShutdownStrategy;

/**
 * Makes the Camel context of a home. It extends Camel's main class, which applies the {@code
 * camel.*} settings.
 */
public class HomeCamel extends org.apache.camel.main.Main {
  @SuppressWarnings("this-escape")
  protected HomeCamel(Settings settings) {
    // The default strategy would stop the context from a shutdown hook of its own.
    setShutdownStrategy(new SimpleMainShutdownStrategy());
    setDefaultPropertyPlaceholderLocation("false");
    setInitialProperties(settings.camel());
    configure()
        .withName("sluice")
        .withRoutesCollectorEnabled(false)
        .withBasePackageScanEnabled(false)
        .withJmxEnabled(false)
        .withAutoConfigurationLogSummary(false);
  }

  /** Builds the home's routes without starting them, and reports how each step is guarded. */
  public static List<ProtectionReport.Finding> survey(PreparedProcesses processes) {
    if (!HomeRoutes.areAny(processes)) {
      return List.of();
    }
    HomeCamel camel = new HomeCamel(processes.settings());
    CamelContext context = camel.configured();
    try {
      SluiceComponent.of(context).know(processes.definitions());
      return ProtectionReport.of(context, processes);
    } finally {
      context.stop();
    }
  }

  protected final CamelContext configured() {
    try {
      init();
    } catch (RuntimeException e) {
      throw new ConfigurationException("Camel refuses its settings: " + reasonOf(e));
    }
    // The settings have their overrides applied. SLUICE_HOME would otherwise win over --home.
    PropertiesComponent properties =
        (PropertiesComponent) getCamelContext().getPropertiesComponent();
    properties.setEnvironmentVariableMode(PropertiesComponent.ENVIRONMENT_VARIABLES_MODE_FALLBACK);
    properties.setSystemPropertiesMode(PropertiesComponent.SYSTEM_PROPERTIES_MODE_FALLBACK);
    return getCamelContext();
  }

  private static String reasonOf(RuntimeException failure) {
    Throwable cause = failure.getCause();
    boolean wraps = cause != null && cause.toString().equals(failure.getMessage());
    return String.valueOf(cause != null && wraps ? cause.getMessage() : failure.getMessage());
  }
}
