package io.sluice.internal.run.engine;

import io.sluice.internal.process.Processes;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What follows from the end of a run: triggers for other processes, the resolver, and reports. */
final class RunFollowUp {
  private final Processes definitions;
  private final OkFileWriter okFiles;
  private final Resolver resolver;
  private final RunListener listener;

  RunFollowUp(
      Processes definitions, OkFileWriter okFiles, Resolver resolver, RunListener listener) {
    this.definitions = definitions;
    this.okFiles = okFiles;
    this.resolver = resolver;
    this.listener = listener;
  }

  /** Stores the triggers that a run causes, and returns them to be announced after the commit. */
  Map<String, Cause> oweTriggers(Session session, RunReport report) {
    Map<String, Cause> triggers = new LinkedHashMap<>();
    boolean changed = report.counts().changedData();
    // Two processes that resolve each other would otherwise retry in vain for ever.
    if (report.status() == RunStatus.DONE && (changed || report.cause() != Cause.RESOLVER)) {
      definitions.resolvedAfter(report.process()).forEach(it -> triggers.put(it, Cause.RESOLVER));
    }
    if (changed) {
      definitions.downstreamOf(report.process()).forEach(it -> triggers.put(it, Cause.UPSTREAM));
    }
    triggers.forEach((name, cause) -> Triggers.owe(session, name, cause, false));
    return triggers;
  }

  void announce(Map<String, Cause> triggers) {
    triggers.forEach(okFiles::announce);
  }

  /** Has the resolver look at the held records that the run may have helped. */
  void resolveAfter(RunReport report) {
    resolver.lookAfter(report);
  }

  /** Tells the log and the listeners. */
  void report(RunReport report, @Nullable Throwable trace) {
    RunLog.log(report, trace);
    listener.finished(report);
  }
}
