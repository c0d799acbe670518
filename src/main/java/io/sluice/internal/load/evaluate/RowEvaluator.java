package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.LoadScope;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.row.LoadErrors;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.rule.RowValidator;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds all that can be said of each record without knowing those after it. Runs and the resolver
 * both ask it, so they agree. It writes nothing, and serves one pass.
 */
public final class RowEvaluator {
  private final LoadPlan plan;
  private final RowValidator validator;
  private final KeyClashes keys;
  private final Baselines baselines;
  private final @Nullable RepeatedRows recall;
  private final @Nullable Versions versions;
  private final boolean writes;

  private enum Purpose {
    LOOK,
    SURVEY,
    PUBLISH
  }

  /** Without a delivery, the records are those that are held. */
  public RowEvaluator(
      LoadPlan plan, Session session, @Nullable Delivery delivery, ScratchFile scratch) {
    this(plan, session, delivery, null, scratch, Purpose.LOOK);
  }

  public static RowEvaluator publishing(LoadScope scope) {
    return of(scope, Purpose.PUBLISH);
  }

  /** For a pass that publishes nothing, so that no record has a bearing on the next. */
  public static RowEvaluator surveying(LoadScope scope) {
    return of(scope, Purpose.SURVEY);
  }

  private static RowEvaluator of(LoadScope scope, Purpose purpose) {
    Session session = scope.run().session();
    return new RowEvaluator(
        scope.plan(), session, scope.delivery(), scope.later(), scope.scratch(), purpose);
  }

  private RowEvaluator(
      LoadPlan plan,
      Session session,
      @Nullable Delivery delivery,
      @Nullable LaterRepeats later,
      ScratchFile scratch,
      Purpose purpose) {
    writes = purpose == Purpose.PUBLISH;
    boolean inTurn = purpose != Purpose.SURVEY && !plan.picksWinners();
    this.plan = plan;
    baselines = new Baselines(plan, session, scratch);
    validator = plan.rules().open(session);
    keys = new KeyClashes(plan, session, scratch);
    recall =
        delivery == null
            ? null
            : new RepeatedRows(plan, session, validator, delivery, later, scratch);
    String version = plan.definition().version();
    versions = version == null ? null : new Versions(plan, session, validator, version, inTurn);
  }

  /** The part of judging that needs neither the table nor the quarantine. */
  public static void screen(LoadPlan plan, RowValidator validator, List<LoadRow> chunk) {
    List<Row> rows = new ArrayList<>(chunk.size());
    for (LoadRow candidate : chunk) {
      rows.add(candidate.row);
    }
    validator.validate(rows);
    for (LoadRow candidate : chunk) {
      candidate.readKey(plan);
      candidate.screened = true;
    }
  }

  public void judge(List<LoadRow> chunk) {
    if (!chunk.isEmpty() && !chunk.get(0).screened) {
      screen(plan, validator, chunk);
    }
    if (recall != null) {
      recall.apply(chunk);
    }
    if (versions != null) {
      versions.apply(chunk);
    }
    if (recall == null) {
      keys.guardRekeyed(chunk);
      baselines.guard(chunk, writes && !plan.linksRows());
    }
    if (plan.mode() == LoadMode.APPEND && plan.hasKey()) {
      keys.guardAppended(chunk);
    }
    for (LoadRow candidate : chunk) {
      Row row = candidate.row;
      plan.table().alteration(row.values()).ifPresent(found -> row.fail(LoadErrors.refused(found)));
    }
  }

  /** To be told of each chunk once its errors are final. */
  public void published(List<LoadRow> chunk) {
    baselines.take(chunk);
    if (recall != null) {
      recall.expect(chunk);
    }
  }

  public void operatorHasActed() {
    if (recall != null) {
      recall.refresh();
    }
  }
}
