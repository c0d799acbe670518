package io.sluice.internal.cli.output;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import java.util.List;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Sets up Logback for the command. A system property selects this provider, not a service file, so
 * it never affects a host, and no command spends time searching for a configuration.
 */
public final class Logging implements SLF4JServiceProvider {
  private static final String OWN = "io.sluice";
  private static final List<String> LIBRARIES =
      List.of("org.apache", "org.quartz", "org.springframework", "com.jcraft", "com.mchange");

  private final LoggerContext context = new LoggerContext();
  private final IMarkerFactory markers = new BasicMarkerFactory();
  private final MDCAdapter mdc = new LogbackMDCAdapter();

  /** A user's own Logback configuration wins. */
  public static void install() {
    if (System.getProperty("logback.configurationFile") == null) {
      System.setProperty("slf4j.provider", Logging.class.getName());
      System.setProperty("slf4j.internal.verbosity", "WARN");
    }
  }

  /** Runs work while only Sluice's warnings and errors are logged. */
  public static void quietly(Runnable work) {
    atLevel(Level.WARN, work);
  }

  /** Runs work whose failures are intended, while Sluice logs nothing. */
  public static void silently(Runnable work) {
    atLevel(Level.OFF, work);
  }

  private static void atLevel(Level level, Runnable work) {
    if (!(LoggerFactory.getLogger(OWN) instanceof ch.qos.logback.classic.Logger own)) {
      work.run();
      return;
    }
    Level before = own.getLevel();
    own.setLevel(level);
    try {
      work.run();
    } finally {
      own.setLevel(before);
    }
  }

  @Override
  public void initialize() {
    context.setMDCAdapter(mdc);
    LogLineAppender lines = new LogLineAppender(Output.ERROR);
    lines.setContext(context);
    lines.start();
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(lines);
    context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
    // A log step in a user's route has a logger of any name, so it is the libraries that are named.
    LIBRARIES.forEach(name -> context.getLogger(name).setLevel(Level.WARN));
    context.getLogger(OWN).setLevel(Level.INFO);
    // Kafka warns several times a second while a broker is down, which Sluice reports itself.
    context.getLogger("org.apache.kafka").setLevel(Level.ERROR);
    // MariaDB's driver repeats each error, also the many by which Sluice finds one refused row.
    context.getLogger("org.mariadb.jdbc.message.server.ErrorPacket").setLevel(Level.ERROR);
    // Sluice reports a lost connection and a failed start itself, in one line.
    context.getLogger("com.zaxxer.hikari").setLevel(Level.ERROR);
    context.getLogger("org.apache.camel.impl.engine.AbstractCamelContext").setLevel(Level.OFF);
    // It advises against the short forms of the YAML DSL, at every start.
    context.getLogger("org.apache.camel.dsl.yaml").setLevel(Level.ERROR);
    context.start();
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return context;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return markers;
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return mdc;
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0.99";
  }
}
