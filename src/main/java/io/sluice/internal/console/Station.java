package io.sluice.internal.console;

import io.sluice.internal.operate.Backlog;
import io.sluice.internal.operate.Calls;
import io.sluice.internal.operate.Census;
import io.sluice.internal.operate.HeldRecords;
import io.sluice.internal.operate.MessageActions;
import io.sluice.internal.operate.Messages;
import io.sluice.internal.operate.OpenErrors;
import io.sluice.internal.operate.Operator;
import io.sluice.internal.operate.Pausing;
import io.sluice.internal.operate.ProcessNames;
import io.sluice.internal.operate.RunHistory;
import io.sluice.internal.operate.Selection;
import io.sluice.internal.operate.Starter;
import io.sluice.internal.operate.Status;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.store.Database;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** The operations on one running Sluice, as pages and API reach them. Thread-safe. */
final class Station implements AutoCloseable {
  private final Installation installation;
  private final Supplier<List<Kind>> kinds;
  private final Live live;
  private final ExecutorService background;
  private final Census census;

  Station(
      Installation installation,
      Supplier<List<Kind>> kinds,
      Live live,
      ExecutorService background) {
    this.installation = installation;
    this.kinds = kinds;
    this.live = live;
    this.background = background;
    census = new Census(database(), clock(), background);
  }

  Installation installation() {
    return installation;
  }

  PreparedProcesses processes() {
    return installation.processes();
  }

  Processes definitions() {
    return processes().definitions();
  }

  Settings settings() {
    return processes().settings();
  }

  Database database() {
    return processes().database();
  }

  Clock clock() {
    return installation.clock();
  }

  List<Kind> kinds() {
    return kinds.get();
  }

  Live live() {
    return live;
  }

  Backlog backlog() {
    return census.read();
  }

  /** With the held records as the backlog has them. */
  Status status(Backlog backlog) throws IOException {
    return Status.of(settings(), database(), definitions(), process -> backlog.of(process).held());
  }

  HeldRecords records() {
    return new HeldRecords(settings().home(), database());
  }

  RunHistory runs() {
    return new RunHistory(settings().home(), database());
  }

  Calls calls() {
    return new Calls(settings(), database());
  }

  Operator operator(Request request) {
    return new Operator(settings(), database(), request.actor(), clock());
  }

  /** The enabled process that the path names. */
  String process(Request request) {
    return Refusal.unlessMissing(() -> ProcessNames.enabled(definitions(), request.part("process")))
        .name();
  }

  void trigger(Request request, boolean full, boolean force) {
    new Starter(settings(), definitions(), process(request))
        .trigger(database(), full, force, request.actor(), clock().instant());
  }

  Operator.Fixed fix(
      Request request, Selection selection, Map<String, String> values, boolean overwrite) {
    return operator(request).fix(processes(), selection, values, overwrite);
  }

  Messages messages() {
    return new Messages(settings(), database());
  }

  MessageActions messageActions(Request request) {
    return new MessageActions(settings(), database(), request.actor(), clock());
  }

  /** Pauses or resumes the process that the path names, and tells whether that was a change. */
  boolean pause(Request request, boolean paused) {
    Pausing pausing = new Pausing(settings(), database());
    return paused
        ? pausing.pause(process(request), request.actor(), clock().instant())
        : pausing.resume(process(request), request.actor(), clock().instant());
  }

  OpenErrors errors() {
    return new OpenErrors(settings().home(), database());
  }

  /** Of the enabled processes, sorted. */
  List<String> names() {
    return definitions().all().stream().map(ProcessDefinition::name).sorted().toList();
  }

  boolean hasKind(String kind) {
    return !namesOf(kind).isEmpty();
  }

  List<String> namesOf(String kind) {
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
