package io.sluice.internal.run.engine;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.run.attachment.Attachments;
import io.sluice.internal.run.camel.DatabaseBeans;
import io.sluice.internal.run.camel.DirectRoutes;
import io.sluice.internal.run.camel.RunConsumers;
import io.sluice.internal.run.camel.Templates;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.inbox.ConsumedFiles;
import io.sluice.internal.run.inbox.FileArchiver;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.kind.Reloadable;
import io.sluice.internal.run.pipeline.PipelineSteps;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.scheduler.Liveness;
import io.sluice.internal.run.scheduler.ReloadHolds;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Pauses;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.commit.HostTransaction;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/**
 * What the engine offers to kinds and endpoints, in the context that it runs in. What is added
 * through the view {@linkplain #of of one process} lasts only as long as its definition.
 * Thread-safe.
 */
public final class Installation {
  private final CamelContext context;
  private final Templates templates;
  private final PreparedProcesses processes;
  private final Clock clock;
  private final RunQueue queue;
  private final DirectRoutes direct;
  private final RunConsumers consumers;
  private final RunListeners listeners;
  private final Liveness liveness;
  private final OkFileWriter okFiles;
  private final RunFollowUp followUp;
  private final TaskRunner tasks;
  private final GivenFileLoader givenFiles;
  private final DeliveryRequests deliveries;
  private final boolean onRequest;
  private final Pauses pauses;
  private final Map<String, Object> beans;
  private final List<WorkSource> sources;
  private final Attachments attachments;
  private final List<Reloadable> reloadables;
  private final Map<String, Installation> views;
  private final List<BiConsumer<Installation, PreparedProcess>> attachers;

  /** Wires the parts that do runs, and binds those that the route templates name. */
  Installation(
      CamelContext context,
      PreparedProcesses processes,
      RunQueue queue,
      FileArchiver archiver,
      Clock clock,
      RunListener listener,
      boolean onRequest) {
    consumers = new RunConsumers();
    liveness = new Liveness(System::nanoTime);
    beans = new ConcurrentHashMap<>();
    sources = new CopyOnWriteArrayList<>();
    attachments = new Attachments(context);
    reloadables = new CopyOnWriteArrayList<>();
    views = new ConcurrentHashMap<>();
    attachers = new CopyOnWriteArrayList<>();
    this.onRequest = onRequest;
    this.context = context;
    this.processes = processes;
    this.queue = queue;
    // No more exact than the database keeps it.
    this.clock = Clock.tick(clock, Duration.ofNanos(1000));
    templates = new Templates(context);
    direct = new DirectRoutes(context);
    listeners = new RunListeners(listener);
    pauses = new Pauses(processes.database());
    okFiles = new OkFileWriter(direct, processes.settings().inbox(), queue);
    Resolver resolver = new Resolver(processes, queue, direct);
    followUp = new RunFollowUp(processes.definitions(), okFiles, resolver, listeners);
    Run.Setting setting =
        new Run.Setting(
            processes.database(), context, this.clock, listeners, queue::isClosed, true);
    RunRoutes routes = new RunRoutes(consumers);
    FinishedFileMover mover = new FinishedFileMover(archiver);
    Runner runner = new Runner(setting, routes, mover, followUp);
    givenFiles = new GivenFileLoader(runner, mover);
    tasks =
        new TaskRunner(
            processes,
            runner,
            new SmallFileBatch(setting, routes, mover, followUp),
            mover,
            resolver,
            listeners,
            liveness,
            queue.holds());
    deliveries = new DeliveryRequests(processes, queue, tasks, runner, followUp, this.clock);
    DatabaseBeans.addTo(context, processes.database());
    bind("sluice-pipeline", new PipelineSteps());
    bind("sluice-ok-files", okFiles);
    bind("sluice-resolver", resolver);
    bind("sluice-liveness", liveness);
  }

  /** A view that has attachments of its own. */
  private Installation(Installation whole) {
    attachments = new Attachments(whole.context);
    context = whole.context;
    templates = whole.templates;
    processes = whole.processes;
    clock = whole.clock;
    queue = whole.queue;
    direct = whole.direct;
    consumers = whole.consumers;
    listeners = whole.listeners;
    liveness = whole.liveness;
    okFiles = whole.okFiles;
    followUp = whole.followUp;
    tasks = whole.tasks;
    givenFiles = whole.givenFiles;
    deliveries = whole.deliveries;
    onRequest = whole.onRequest;
    pauses = whole.pauses;
    beans = whole.beans;
    sources = whole.sources;
    reloadables = whole.reloadables;
    views = whole.views;
    attachers = whole.attachers;
  }

  /** The view of one process, until that is reloaded. */
  public Installation of(String process) {
    return views.computeIfAbsent(process, any -> new Installation(this));
  }

  /**
   * Has something added through the view of each process: now, and whenever a process is new or has
   * been reloaded.
   */
  public void forEachProcess(BiConsumer<Installation, PreparedProcess> attacher) {
    attachers.add(attacher);
    processes.all().forEach(process -> attacher.accept(of(process.name()), process));
  }

  /** Stops what these processes do by themselves. They can still be called. */
  public void stop(Set<String> names) {
    names.forEach(name -> of(name).attachments.stop());
  }

  /** The routes that have been added for a process. */
  public List<RouteDefinition> routesOf(String process) {
    return Optional.ofNullable(views.get(process))
        .map(it -> it.attachments.routes())
        .orElse(List.of());
  }

  /** Takes out what has been added for a process. */
  public void detach(String process) {
    of(process).attachments.remove();
    views.remove(process);
  }

  /** Adds what belongs to each process that is new, or has been detached. */
  public void attachMissing() {
    for (PreparedProcess process : processes.all()) {
      if (!views.containsKey(process.name())) {
        try {
          attachers.forEach(attacher -> attacher.accept(of(process.name()), process));
        } catch (RuntimeException e) {
          detach(process.name());
          throw e;
        }
      }
    }
  }

  /** Starts something once the context has started, which may be now, and stops it first. */
  public void follow(Runnable start, Runnable stop) {
    attachments.follow(start, stop);
  }

  /**
   * Has something done when the process of this view is detached, before its routes are removed.
   */
  public void onDetach(Runnable action) {
    attachments.onRemoval(action);
  }

  RunListener listeners() {
    return listeners;
  }

  /** Has a part follow each reload. */
  public void reloadWith(Reloadable part) {
    reloadables.add(part);
  }

  public List<Reloadable> reloadables() {
    return List.copyOf(reloadables);
  }

  /** Changes when a process is triggered by hand, which ends any back-off of its work. */
  public long manualTriggers(String process) {
    return queue.manualTriggers(process);
  }

  public ReloadHolds reloadHolds() {
    return queue.holds();
  }

  TaskRunner tasks() {
    return tasks;
  }

  RequestRunner newRequestRunner() {
    RequestRunner requests =
        new RequestRunner(
            processes,
            queue,
            tasks,
            givenFiles,
            deliveries,
            okFiles,
            this::drainSources,
            onRequest);
    listeners.add(requests.listener());
    return requests;
  }

  /** Does a request on the caller's thread, and leaves what follows from it to the workers. */
  public <T> T serveBesideWorkers(Function<RequestRunner, T> request) {
    RequestRunner requests = newRequestRunner();
    try {
      return request.apply(requests);
    } finally {
      listeners.remove(requests.listener());
    }
  }

  public DeliveryRequests deliveries() {
    return deliveries;
  }

  OkFileWriter okFiles() {
    return okFiles;
  }

  /** Where the consumers of {@code sluice:runs} get their runs from. */
  public RunConsumers consumers() {
    return consumers;
  }

  /** For calling further routes of a kind. */
  public DirectRoutes direct() {
    return direct;
  }

  public CamelContext context() {
    return context;
  }

  public PreparedProcesses processes() {
    return processes;
  }

  /** Whether it runs until it is stopped, and not just until the work at hand is done. */
  public boolean isSteady() {
    return queue.isSteady();
  }

  /** Whether it does only what a command asks for, so that no consumer may take in other work. */
  public boolean isOnRequest() {
    return onRequest;
  }

  public Clock clock() {
    return clock;
  }

  public Liveness liveness() {
    return liveness;
  }

  /** Whether Sluice is being stopped, or else the process of this view. */
  public boolean isStopping() {
    return queue.isClosed() || attachments.isStopping();
  }

  /** Binds a bean for as long as Sluice is installed. */
  public void bind(String name, Object bean) {
    beans.put(name, bean);
    context.getRegistry().bind(name, bean);
  }

  /** A context empties its registry when it stops. */
  void bindAgain() {
    beans.forEach(context.getRegistry()::bind);
  }

  /** Gives each process of a kind a route from the kind's template. */
  public void addFlowForEachProcess(Kind kind) {
    forEachProcess(
        (own, process) -> {
          if (processes.kindOf(process.definition()) == kind) {
            own.addFlow(kind, "sluice-run-" + process.name(), Map.of("process", process.name()));
          }
        });
  }

  /** Adds one route from the template of a kind. */
  public void addFlow(Kind kind, String routeId, Map<String, Object> parameters) {
    String name = kind.reader().kind();
    Object steps = kind.steps();
    if (steps != null) {
      bind("sluice-" + name + "-steps", steps);
    }
    addRoute(kind.template(), kind.template(), routeId, parameters);
  }

  /** Adds a route from the template {@code sluice-TEMPLATE} in {@code FILE.yaml}. */
  public void addRoute(String file, String template, String routeId, Map<String, Object> values) {
    attachments.addRoute(routeId);
    templates.addRoute(file, template, routeId, values);
  }

  /** Adds the one route of a builder. */
  public void addRoute(String routeId, RoutesBuilder builder) {
    attachments.addRoute(routeId);
    try {
      context.addRoutes(builder);
    } catch (Exception e) {
      throw RuntimeCamelException.wrapRuntimeCamelException(e);
    }
  }

  /** The process of that name. One that is unknown so far is added, with the kind's defaults. */
  public synchronized PreparedProcess admit(Kind kind, Located name) {
    Optional<PreparedProcess> known =
        processes().find(name.text()).filter(it -> processes().kindOf(it.definition()) == kind);
    if (known.isPresent()) {
      return known.get();
    }
    queue.admit(name.text(), () -> processes().admit(kind, name));
    return processes().find(name.text()).orElseThrow();
  }

  /** Starts a process, as an operator would. */
  public void trigger(String process, boolean full) {
    try (Session session = processes().database().session()) {
      Triggers.owe(session, process, Cause.MANUAL, full);
      session.commitDurably();
    }
    announce(process, Cause.MANUAL);
  }

  /** Makes a trigger known that has been committed. */
  public void announce(String process, Cause cause) {
    okFiles.announce(process, cause);
  }

  /** Lets the work of a process and of those that it depends on go first, though not for ever. */
  public void giveWay(String process) throws InterruptedException {
    if (!onRequest) {
      queue.giveWay(process);
    }
  }

  /**
   * Begins a run on the caller's thread, which the caller closes.
   *
   * @param file the name of its file; a run for a file waits until it has the process to itself
   * @param coordinated whether it may also write to a further database
   * @param senders the host's other database, if the sender has a transaction open there
   */
  public ConsumerRun beginRun(
      String process,
      @Nullable String file,
      boolean coordinated,
      HostTransaction.@Nullable Plan senders)
      throws InterruptedException {
    return ConsumerRun.begin(
        processes.database(), clock, followUp, process, file, coordinated, senders);
  }

  /** Begins the run of a message in a transaction that it shares with others. */
  public ConsumerRun beginRunIn(ConsumerRun.Turn turn, String process) {
    return new ConsumerRun(
        processes.database(),
        clock,
        followUp,
        process,
        null,
        turn.session().isCoordinated(),
        turn,
        null);
  }

  /** For the runs of a process that works in many short transactions of its own. */
  public RollingRun rollingRunOf(String process) {
    return new RollingRun(processes.database(), clock, followUp, process);
  }

  /** Whether an operator has paused a process, as of a moment ago. */
  public boolean isPaused(String process) {
    return pauses.has(process);
  }

  /** Has a process take a file from anywhere, on the caller's thread, and leaves the file there. */
  public RunReport deliver(String process, DataFile file) throws InterruptedException {
    giveWay(process);
    return new DirectDelivery(queue, tasks, listeners).deliver(process, file);
  }

  /** Reports that work for a process has failed outside any run. */
  public void failed(String process, String reason) {
    listeners.failed(process, reason);
  }

  /** The watch over the files that a consumer of a process removes. */
  public ConsumedFiles filesConsumedBy(String process, Endpoint endpoint) {
    return new ConsumedFiles(
        endpoint,
        processes.settings(),
        process,
        () -> processes.all().stream().map(it -> it.definition().name()),
        reason -> failed(process, reason));
  }

  /** Logs a failed run that has done nothing. */
  public void logFailedRun(String process, String reason) {
    try (ConsumerRun run = beginRun(process, null, false, null)) {
      run.fail(reason);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      failed(process, reason);
    }
  }

  public void listen(RunListener listener) {
    listeners.add(listener);
    onDetach(() -> listeners.remove(listener));
  }

  public void add(WorkSource source) {
    sources.add(source);
    onDetach(() -> sources.remove(source));
  }

  /** Whether any of them has done something. */
  boolean drainSources() throws InterruptedException {
    boolean worked = false;
    for (WorkSource source : sources) {
      worked |= source.drain();
    }
    return worked;
  }
}
