package io.sluice.console;

import io.sluice.operate.Backlog;
import io.sluice.operate.Calls;
import io.sluice.operate.Census;
import io.sluice.operate.HeldRecords;
import io.sluice.operate.MessageActions;
import io.sluice.operate.Messages;
import io.sluice.operate.OpenErrors;
import io.sluice.operate.Operator;
import io.sluice.operate.Pausing;
import io.sluice.operate.ProcessNames;
import io.sluice.operate.RunHistory;
import io.sluice.operate.Selection;
import io.sluice.operate.Starter;
import io.sluice.operate.Status;
import io.sluice.process.Definition;
import io.sluice.process.Processes;
import io.sluice.process.Settings;
import io.sluice.run.Installation;
import io.sluice.run.Kind;
import io.sluice.run.PreparedProcesses;
import io.sluice.store.Database;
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
    return definitions().all().stream().map(Definition::name).sorted().toList();
  }

  boolean hasKind(String kind) {
    return !namesOf(kind).isEmpty();
  }

  List<String> namesOf(String kind) {
    return definitions().all().stream()
        .filter(it -> it.basics().kind().equals(kind))
        .map(Definition::name)
        .toList();
  }

  @Override
  public void close() {
    census.close();
    background.shutdown();
  }
}
