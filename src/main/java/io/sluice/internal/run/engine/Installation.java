package io.sluice.internal.run.engine;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.run.camel.Templates;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.scheduler.Liveness;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Pauses;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** What the engine offers to kinds and endpoints, in the context that it runs in. Thread-safe. */
public final class Installation {
  private final CamelContext context;
  private final Templates templates;
  private final Runner runner;
  private final TaskRunner turns;
  private final RunListeners listeners;
  private final RunQueue agenda;
  private final Pauses pauses;
  private final Map<String, Object> beans = new ConcurrentHashMap<>();
  private final List<WorkSource> sources = new CopyOnWriteArrayList<>();

  Installation(
      CamelContext context,
      Templates templates,
      Runner runner,
      TaskRunner turns,
      RunListeners listeners) {
    this.context = context;
    this.templates = templates;
    this.runner = runner;
    this.turns = turns;
    this.listeners = listeners;
    agenda = runner.parts().agenda();
    pauses = new Pauses(runner.parts().processes().database());
  }

  public CamelContext context() {
    return context;
  }

  public PreparedProcesses processes() {
    return runner.parts().processes();
  }

  /** Whether it runs until it is stopped, and not just until the work at hand is done. */
  public boolean isSteady() {
    return agenda.isSteady();
  }

  public Clock clock() {
    return runner.parts().clock();
  }

  public Liveness liveness() {
    return turns.liveness();
  }

  public boolean isStopping() {
    return agenda.isClosed();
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
    for (ProcessDefinition definition : processes().definitions().all()) {
      if (definition.basics().kind().equals(kind.reader().kind())) {
        addFlow(kind, "sluice-run-" + definition.name(), Map.of("process", definition.name()));
      }
    }
  }

  /** Adds one route from the template of a kind. */
  public void addFlow(Kind kind, String routeId, Map<String, Object> parameters) {
    String name = kind.reader().kind();
    bind("sluice-" + name + "-steps", kind.steps());
    templates.addRoute(name, name, routeId, parameters);
  }

  /** Adds a route from the template {@code sluice-TEMPLATE} in {@code FILE.yaml}. */
  public void addRoute(String file, String template, String routeId, Map<String, Object> values) {
    templates.addRoute(file, template, routeId, values);
  }

  /** The process of that name. One that is unknown so far is added, with the kind's defaults. */
  public synchronized PreparedProcess admit(Kind kind, Located name) {
    Optional<PreparedProcess> known =
        processes().find(name.text()).filter(it -> processes().kindOf(it.definition()) == kind);
    if (known.isPresent()) {
      return known.get();
    }
    agenda.admit(name.text(), () -> processes().admit(kind, name));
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
    runner.parts().announcer().announce(process, cause);
  }

  /** Lets the work of a process and of those that it depends on go first, though not for ever. */
  public void giveWay(String process) throws InterruptedException {
    agenda.giveWay(process);
  }

  /**
   * Begins a run on the caller's thread, which the caller closes.
   *
   * @param file the name of its file; a run for a file waits until it has the process to itself
   */
  public ConsumerRun beginRun(String process, @Nullable String file) throws InterruptedException {
    return ConsumerRun.begin(runner, process, file);
  }

  /** For the runs of a process that works in many short transactions of its own. */
  public RollingRun shiftOf(String process) {
    return new RollingRun(runner, process);
  }

  /** Whether an operator has paused a process, as of a moment ago. */
  public boolean isPaused(String process) {
    return pauses.has(process);
  }

  /** Has a process take a file from anywhere, on the caller's thread, and leaves the file there. */
  public RunReport deliver(String process, Path file) throws InterruptedException {
    return new DirectDelivery(agenda, turns, listeners).deliver(process, file);
  }

  /** Reports that work for a process has failed outside any run. */
  public void failed(String process, String reason) {
    listeners.failed(process, reason);
  }

  public void listen(RunListener listener) {
    listeners.add(listener);
  }

  public void add(WorkSource source) {
    sources.add(source);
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
