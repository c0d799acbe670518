package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.run.engine.ConsumerRun;

/** What the run of one message reads of earlier runs, and writes with its own commits. */
record MessageLedger(
    MessageProgress progress,
    TakenRecords taken,
    DecidedRecords decisions,
    MessageOutcomes outcomes,
    RefusedFiles refused) {
  static MessageLedger of(
      GuardedRoute route, RouteState state, ConsumerRun run, MessageOrigin origin) {
    String process = route.name();
    DecidedRecords decisions = new DecidedRecords(run.session(), process, state);
    return new MessageLedger(
        new MessageProgress(run, run::id, process, origin.identity()),
        new TakenRecords(run, process, route.tops().areSplits() ? origin.file() : null, state),
        decisions,
        new MessageOutcomes(run, process, origin.file(), decisions),
        new RefusedFiles(run, process, origin, state, decisions));
  }
}
