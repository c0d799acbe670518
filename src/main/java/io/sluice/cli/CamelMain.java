package io.sluice.cli;

import io.sluice.Sluice;
import io.sluice.process.ConfigurationException;
import io.sluice.process.Settings;
import org.apache.camel.main.SimpleMainShutdownStrategy;

/** Camel's own bootstrap, for the sake of its {@code camel.*} settings, with Sluice installed. */
final class CamelMain extends org.apache.camel.main.Main {
  CamelMain(Settings settings) {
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

  void startWith(Sluice sluice) {
    try {
      init();
    } catch (RuntimeException e) {
      throw new ConfigurationException("Camel refuses its settings: " + reasonOf(e));
    }
    sluice.install(getCamelContext());
    start();
  }

  /** Waits for {@link #completed}, or for the end that {@code camel.main.duration*} sets. */
  void awaitCompletion() {
    waitUntilCompleted();
  }

  private static String reasonOf(RuntimeException failure) {
    Throwable cause = failure.getCause();
    boolean wraps = cause != null && cause.toString().equals(failure.getMessage());
    return String.valueOf(cause != null && wraps ? cause.getMessage() : failure.getMessage());
  }
}
