package io.sluice.internal.run.engine;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Schedule;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.fetch.FetchSetting;
import io.sluice.internal.run.fetch.Sources;
import io.sluice.internal.run.inbox.ArchiveUnpacker;
import io.sluice.internal.run.inbox.FileArchiver;
import io.sluice.internal.run.inbox.GrowingFiles;
import io.sluice.internal.run.inbox.Inbox;
import io.sluice.internal.run.inbox.InboxNames;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.scheduler.Task;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.internal.support.OutOfMemory;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.support.LifecycleStrategySupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes and the threads that run a home's processes in a Camel context. */
public final class Engine {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final Duration STOP_GRACE = Duration.ofSeconds(8);

  private final PreparedProcesses processes;
  private final Settings settings;
  private final Pace pace;
  private final RunQueue queue;

  private final Schedules schedules;
  private final Sources sources;
  private final Installation installation;

  private final List<Thread> workers = new ArrayList<>();
  private boolean hasSchedules;

  /** How long an engine is meant to run. */
  public enum Pace {
    /** Until it is stopped, with schedules, and with retries of what fails. */
    STEADY(200),
    /** Until the work at hand is done, trying each thing once. */
    ONCE(15),
    /** For one {@linkplain Engine#serve request}, with no workers and no look into the inbox. */
    ON_REQUEST(0);

    private final int pollMillis;

    Pace(int pollMillis) {
      this.pollMillis = pollMillis;
    }
  }

  /** Adds the routes. Nothing runs before {@link #runWithContext}. */
  public Engine(
      CamelContext context,
      PreparedProcesses processes,
      Pace pace,
      Clock clock,
      RunListener listener) {
    this.processes = processes;
    this.pace = pace;
    settings = processes.settings();
    queue = new RunQueue(processes.definitions(), patience(), pace == Pace.STEADY);
    Path inbox = settings.inbox();
    InboxNames names = new InboxNames(processes.definitions());
    GrowingFiles growing = new GrowingFiles(settings, names, processes.database());
    FileArchiver archiver = new FileArchiver(settings.home(), inbox, names, growing);
    installation =
        new Installation(
            context, processes, queue, archiver, clock, listener, pace == Pace.ON_REQUEST);
    schedules = new Schedules(processes, installation.okFiles(), clock);
    sources =
        new Sources(
            new FetchSetting(
                settings,
                processes.database(),
                context,
                names,
                clock,
                listener,
                pace == Pace.STEADY,
                installation::manualTriggers));
    ArchiveUnpacker unpacker =
        new ArchiveUnpacker(
            settings,
            processes.database(),
            archiver,
            installation.clock(),
            installation.listeners());
    installation.bind(
        "sluice-inbox",
        new Inbox(inbox, names, settings.quiet(), queue, growing, unpacker, sources::follow));
    installation.bind("sluice-inbox-folder", inbox.toFile());
    installation.bind("sluice-schedules", schedules);
    addRoute("inbox", "ok-file", Map.of());
    if (pace != Pace.ON_REQUEST) {
      installation.add(sources::drain);
      addRoute("inbox", "inbox", Map.of("delay", pace.pollMillis));
    }
    addRoute("resolver", "resolve", Map.of());
    if (pace == Pace.STEADY) {
      addTimers();
    }
  }

  /** No file that is on its way gets ready before the quiet time is over. */
  private Duration patience() {
    return settings.patience().plus(settings.quiet());
  }

  /** Lets each kind add its routes, and then starts and stops with the context. */
  public void runWithContext() {
    CamelContext context = installation.context();
    context.addLifecycleStrategy(
        new LifecycleStrategySupport() {
          @Override
          public void onContextInitializing(CamelContext initializing) {
            installation.bindAgain();
          }

          @Override
          public void onContextStarting(CamelContext starting) {
            installation.bindAgain();
            queue.open();
            sources.open();
          }

          @Override
          public void onContextStarted(CamelContext started) {
            start();
          }

          @Override
          public void onContextStopping(CamelContext stopping) {
            stop();
          }

          @Override
          public void onContextStopped(CamelContext stopped) {
            processes.kinds().forEach(Kind::expectNothing);
            processes.database().close();
          }
        });
    for (Kind kind : processes.kinds()) {
      if (kind instanceof KindWithRoutes own) {
        own.attach(installation);
      } else {
        installation.addFlowForEachProcess(kind);
      }
    }
    if (context.isStarted()) {
      start();
    }
  }

  public RunQueue queue() {
    return queue;
  }

  public Installation installation() {
    return installation;
  }

  private void addRoute(String file, String template, Map<String, Object> parameters) {
    installation.addRoute(file, template, "sluice-" + template, parameters);
  }

  private void addTimers() {
    addRoute("resolver", "resolver", Map.of("every", settings.resolverEvery().toMillis()));
    addRoute("timers", "liveness", Map.of());
    installation.reloadWith(schedules::fireWhatIsDue);
    installation.forEachProcess((own, process) -> addSchedule(own, process.definition()));
  }

  private void addSchedule(Installation own, ProcessDefinition definition) {
    Schedule schedule = definition.basics().schedule();
    if (schedule == null) {
      return;
    }
    String name = definition.name();
    String zone = TimeZone.getTimeZone(schedule.zone()).getID();
    own.addRoute(
        "timers",
        "schedule",
        "sluice-schedule-" + name,
        Map.of("process", name, "cron", schedule.cron(), "zone", zone));
    if (!hasSchedules) {
      addRoute("timers", "missed-firings", Map.of());
      hasSchedules = true;
    }
  }

  private synchronized void start() {
    if (pace == Pace.ON_REQUEST) {
      return;
    }
    workers.removeIf(worker -> !worker.isAlive());
    if (pace == Pace.STEADY) {
      schedules.fireWhatIsDue();
    }
    int count = settings.workers().orElse(processes.database().dialect().workers());
    while (workers.size() < count) {
      workers.add(DaemonThreads.start("sluice-worker-" + workers.size(), this::work));
    }
    installation.liveness().expect(workers);
  }

  private void work() {
    try {
      for (Optional<Task> task = queue.take(); task.isPresent(); task = queue.take()) {
        Task.Outcome outcome = Task.Outcome.FAILED;
        try {
          outcome = installation.tasks().take(task.get());
        } catch (Error e) {
          // As when there was no memory left to report the first one. The task is tried again.
          OutOfMemory.notice(e);
          LOG.error("{} cannot go on for now", task.get().process(), e);
        } finally {
          queue.end(task.get(), outcome);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Waits until inbox, triggers, releases and every {@link WorkSource} are exhausted.
   *
   * @return why the inbox could not be read, if it could not
   */
  public Optional<String> awaitExhausted() throws InterruptedException {
    do {
      queue.awaitExhausted(patience());
    } while (installation.drainSources() && !queue.isClosed());
    return queue.inboxFailure();
  }

  /**
   * Does a request and what follows from it, and waits for that. The request is the one worker, so
   * a stop lets its run finish the chunk.
   */
  public <T> T serve(Function<RequestRunner, T> request) throws InterruptedException {
    RequestRunner runner = installation.newRequestRunner();
    CompletableFuture<T> result =
        CompletableFuture.supplyAsync(() -> request.apply(runner), this::startWorker);
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    }
  }

  private synchronized void startWorker(Runnable work) {
    workers.add(DaemonThreads.start("sluice-worker-" + workers.size(), work));
  }

  /** Lets each run finish its chunk, or else rolls it back. */
  private synchronized void stop() {
    queue.close();
    sources.stop();
    long deadline = System.nanoTime() + STOP_GRACE.toNanos();
    try {
      for (Thread worker : workers) {
        worker.join(Math.max(1, Duration.ofNanos(deadline - System.nanoTime()).toMillis()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    installation.tasks().abort();
  }
}
