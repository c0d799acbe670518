package io.sluice.internal.guard;

import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.message.RouteState;
import io.sluice.internal.guard.retry.RetryPass;
import io.sluice.internal.guard.retry.RetryTarget;
import io.sluice.internal.guard.snapshot.SnapshotEditor;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A user's route as a process. Commands use it without the route, which exists only in a running
 * Camel context. Its SQL is not checked beforehand, since its steps may create their own tables.
 */
final class RouteProcess implements PreparedProcess {

  private final GuardDefinition definition;
  private final RouteState state = new RouteState();
  private volatile @Nullable RetryTarget route;

  RouteProcess(GuardDefinition definition) {
    this.definition = definition;
  }

  /** To be called each time that Camel has built the route. */
  void setRoute(RetryTarget built) {
    route = built;
  }

  RetryTarget requireRoute() {
    RetryTarget built = route;
    if (built == null) {
      throw RunException.failed(
          "the route is not guarded here; its records wait for the application that has it");
    }
    return built;
  }

  RouteState state() {
    return state;
  }

  @Override
  public GuardDefinition definition() {
    return definition;
  }

  @Override
  public Map<String, String> waitsFor() {
    String processes =
        definition.resolvedBy().stream().map(Located::text).collect(Collectors.joining(" or "));
    return processes.isEmpty()
        ? Map.of()
        : Map.of(StepFailure.CODE, "a run of " + processes + ", or an operator");
  }

  @Override
  public boolean holdsAny(Session session) {
    state.awaitMessages();
    return PreparedProcess.super.holdsAny(session);
  }

  @Override
  public RunPlan begin(Run run) {
    return () -> List.of(() -> Optional.of(new RetryPass(run, state, this::requireRoute)));
  }

  @Override
  public void dryRun(Run run) {
    throw new RefusedException(name() + " is a route, whose steps cannot be run dry.");
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    return new SnapshotEditor(definition, session, record, fix).amend();
  }
}
