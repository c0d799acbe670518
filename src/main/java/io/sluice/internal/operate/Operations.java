package io.sluice.internal.operate;

import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.operate.control.PauseControl;
import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.control.RunHistory;
import io.sluice.internal.operate.errors.OpenErrors;
import io.sluice.internal.operate.errors.QuarantineCounter;
import io.sluice.internal.operate.errors.QuarantineCounts;
import io.sluice.internal.operate.kinds.CallOperations;
import io.sluice.internal.operate.kinds.MessageActions;
import io.sluice.internal.operate.kinds.MessageQueries;
import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.operate.records.RecordQueries;
import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.internal.operate.status.HomeStatus;
import io.sluice.internal.operate.status.RunStatistics;
import io.sluice.internal.operate.status.StatusReader;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** The operations on one running Sluice, as pages and API reach them. Thread-safe. */
public final class Operations implements AutoCloseable {
  private final Installation installation;
  private final Supplier<List<Kind>> kinds;
  private final RunStatistics live;
  private final ExecutorService background;
  private final QuarantineCounter census;

  public Operations(
      Installation installation,
      Supplier<List<Kind>> kinds,
      RunStatistics live,
      ExecutorService background) {
    this.installation = installation;
    this.kinds = kinds;
    this.live = live;
    this.background = background;
    census = new QuarantineCounter(database(), clock(), background);
  }

  public Installation installation() {
    return installation;
  }

  public PreparedProcesses processes() {
    return installation.processes();
  }

  public Processes definitions() {
    return processes().definitions();
  }

  public Settings settings() {
    return processes().settings();
  }

  public Database database() {
    return processes().database();
  }

  public Clock clock() {
    return installation.clock();
  }

  public List<Kind> kinds() {
    return kinds.get();
  }

  public RunStatistics live() {
    return live;
  }

  public QuarantineCounts backlog() {
    return census.read();
  }

  /** With the held records as the backlog has them. */
  public HomeStatus status(QuarantineCounts backlog) throws IOException {
    return StatusReader.read(
        settings(), database(), definitions(), process -> backlog.of(process).held());
  }

  public boolean isDatabaseReachable() {
    try (Session session = database().session()) {
      return session.call(connection -> connection.isValid(5));
    } catch (StoreException unreachable) {
      return false;
    }
  }

  public RecordQueries records() {
    return new RecordQueries(settings().home(), database());
  }

  public RunHistory runs() {
    return new RunHistory(settings().home(), database());
  }

  public CallOperations calls() {
    return new CallOperations(settings(), database());
  }

  public RecordActions operator(WebRequest request) {
    return new RecordActions(settings(), database(), request.actor(), clock());
  }

  /** The enabled process that the path names. */
  public String process(WebRequest request) {
    return HttpStatusException.unlessMissing(
            () -> ProcessNames.enabled(definitions(), request.part("process")))
        .name();
  }

  public void trigger(WebRequest request, boolean full, boolean force) {
    new ManualTrigger(settings(), definitions(), process(request))
        .trigger(database(), full, force, request.actor(), clock().instant());
  }

  public RecordActions.Fixed fix(
      WebRequest request,
      RecordSelection selection,
      Map<String, String> values,
      boolean overwrite) {
    return operator(request).fix(processes(), selection, values, overwrite);
  }

  public MessageQueries messages() {
    return new MessageQueries(settings(), database());
  }

  public MessageActions messageActions(WebRequest request) {
    return new MessageActions(settings(), database(), request.actor(), clock());
  }

  /** Pauses or resumes the process that the path names, and tells whether that was a change. */
  public boolean pause(WebRequest request, boolean paused) {
    PauseControl pausing = new PauseControl(settings(), database());
    return paused
        ? pausing.pause(process(request), request.actor(), clock().instant())
        : pausing.resume(process(request), request.actor(), clock().instant());
  }

  public OpenErrors errors() {
    return new OpenErrors(settings().home(), database());
  }

  /** Of the enabled processes, sorted. */
  public List<String> names() {
    return definitions().all().stream().map(ProcessDefinition::name).sorted().toList();
  }

  public boolean hasKind(String kind) {
    return !namesOf(kind).isEmpty();
  }

  public List<String> namesOf(String kind) {
    return definitions().all().stream()
        .filter(it -> it.basics().kind().equals(kind))
        .map(ProcessDefinition::name)
        .toList();
  }

  @Override
  public void close() {
    census.close();
    background.shutdown();
  }
}
