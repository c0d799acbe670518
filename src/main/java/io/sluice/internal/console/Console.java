package io.sluice.internal.console;

import com.sun.net.httpserver.HttpServer;
import io.sluice.internal.console.http.AccessToken;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.status.RunStatistics;
import io.sluice.internal.process.settings.SettingKeys;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.camel.ContextLifecycle;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.kind.Kind;
import io.sluice.process.ConfigurationException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.util.concurrent.CamelThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the pages and the JSON API of a running Sluice, for as long as its context runs. */
public final class Console {
  private static final Logger LOG = LoggerFactory.getLogger(Console.class);
  private static final int MAX_THREADS = 256;
  private static final int BACKLOG = 256;
  private static final int STOP_SECONDS = 3;

  private final Settings settings;
  private final AccessToken token;
  private @Nullable HttpServer server;
  private @Nullable Serving serving;

  private record Serving(Operations operations, ExecutorService threads) {}

  /**
   * Binds the port at once, so that a mistake shows before any work has begun.
   *
   * @throws ConfigurationException if the port or a library is not available
   */
  public Console(Settings settings) {
    for (String library :
        List.of("gg/jte/TemplateEngine.class", "META-INF/maven/org.webjars.npm/htmx.org/pom.xml")) {
      if (Console.class.getClassLoader().getResource(library) == null) {
        throw new ConfigurationException(
            "The console needs gg.jte:jte-runtime and org.webjars.npm:htmx.org on the class path.");
      }
    }
    // The server writes headers and body apart, and each reply would wait 40 ms between the two.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    this.settings = settings;
    token = AccessToken.of(settings);
    server = bind();
  }

  /**
   * Serves from the start of the installation's context to its stop.
   *
   * @param kinds makes fresh kinds, for checks that must not touch the running ones
   */
  public void attach(Installation installation, Supplier<List<Kind>> kinds) {
    RunStatistics statistics = new RunStatistics();
    installation.listen(statistics);
    Runnable start = () -> start(installation, kinds, statistics);
    CamelContext context = installation.context();
    ContextLifecycle.follow(context, start, this::stop);
  }

  /** Where it listens, unless it has stopped. */
  public synchronized Optional<URI> address() {
    String host = settings.get(SettingKeys.CONSOLE_HOST).replaceAll("^[^\\[].*:.*|^::$", "[$0]");
    return Optional.ofNullable(server)
        .map(it -> URI.create("http://" + host + ":" + it.getAddress().getPort() + "/"));
  }

  private synchronized void start(
      Installation installation, Supplier<List<Kind>> kinds, RunStatistics statistics) {
    if (serving != null) {
      return;
    }
    HttpServer bound = server == null ? bind() : server;
    server = bound;
    ThreadFactory named = new CamelThreadFactory("sluice-console-#counter#", "console", true);
    ExecutorService threads =
        new ThreadPoolExecutor(
            0, MAX_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), named);
    Operations operations =
        new Operations(installation, kinds, statistics, Executors.newSingleThreadExecutor(named));
    serving = new Serving(operations, threads);
    bound.setExecutor(threads);
    bound.createContext(
        "/",
        new RequestDispatcher(
            operations, token, bound.getAddress().getPort(), settings.get(SettingKeys.BODY_LIMIT)));
    bound.start();
    LOG.info(
        "The console is at {} and its token is in {}",
        address().orElseThrow(),
        token.location().equals(AccessToken.FILE)
            ? operations.settings().home().root().resolve(AccessToken.FILE)
            : token.location());
    if (!bound.getAddress().getAddress().isLoopbackAddress()) {
      LOG.warn(
          "The console speaks plain HTTP beyond this machine. Put a proxy with TLS before it.");
    }
  }

  /** Frees the port. Requests that are under way get a moment to finish. */
  public synchronized void stop() {
    if (serving != null) {
      // An interrupt would close H2's file, so the threads are only ever waited for.
      serving.threads().shutdown();
      try {
        serving.threads().awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      serving.operations().close();
    } else if (server != null) {
      // A server frees its port only if it has been started.
      server.start();
    }
    if (server != null) {
      server.stop(0);
    }
    serving = null;
    server = null;
  }

  /** Falls back to a free port if none is set and the default is taken, as by a second Sluice. */
  private HttpServer bind() {
    String host = settings.get(SettingKeys.CONSOLE_HOST);
    Optional<Integer> chosen = settings.get(SettingKeys.CONSOLE_PORT);
    int port = chosen.orElse(SettingKeys.USUAL_CONSOLE_PORT);
    try {
      try {
        return HttpServer.create(new InetSocketAddress(host, port), BACKLOG);
      } catch (BindException taken) {
        if (chosen.isPresent()) {
          throw taken;
        }
        HttpServer other = HttpServer.create(new InetSocketAddress(host, 0), BACKLOG);
        LOG.warn(
            "Port {} is taken, so the console gets another. sluice.console.port sets one.", port);
        return other;
      }
    } catch (IOException e) {
      throw new ConfigurationException(
          "The console cannot listen on %s, port %d: %s. See sluice.console.host and sluice.console.port."
              .formatted(host, port, e.getMessage()));
    }
  }
}
