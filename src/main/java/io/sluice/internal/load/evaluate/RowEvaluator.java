package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.journal.Overtaking;
import io.sluice.internal.load.row.LoadErrors;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.quarantine.LaterRepeats;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds all that can be said of each row without knowing the rows after it. Runs and the resolver
 * both use it, so they agree. It writes nothing, and serves one pass.
 */
public final class RowEvaluator {
  private final LoadPlan plan;
  private final LoadValidator validator;
  private final KeyClashes keys;
  private final Baselines baselines;
  private final @Nullable RepeatedRows repeats;
  private final @Nullable Versions versions;
  private final @Nullable FirstLoad first;
  private final Purpose purpose;
  private final @Nullable Overtaking overtaking;

  /** What a pass does with the rows. */
  public enum Purpose {
    /** It asks whether any would pass. */
    PROBE,
    /** It writes nothing, so that no row has a bearing on the next. */
    SURVEY,
    WRITE
  }

  /**
   * The rows that a pass goes through.
   *
   * @param delivery null for the rows that are held
   * @param later looks ahead in the delivery
   * @param overtaking null unless the delivery has come late
   * @param first knows whether their keys are new to the table
   */
  public record Rows(
      @Nullable Delivery delivery,
      @Nullable LaterRepeats later,
      @Nullable Overtaking overtaking,
      @Nullable FirstLoad first) {
    public static final Rows HELD = new Rows(null, null, null, null);
  }

  public RowEvaluator(
      LoadPlan plan, Session session, Rows rows, ScratchFile scratch, Purpose purpose) {
    this.plan = plan;
    this.purpose = purpose;
    overtaking = rows.overtaking();
    first = rows.first();
    baselines = new Baselines(plan, session, scratch);
    validator = new LoadValidator(plan, session);
    keys = new KeyClashes(plan, session, scratch);
    Delivery delivery = rows.delivery();
    repeats =
        delivery == null
            ? null
            : new RepeatedRows(
                new RowType(plan, validator), session, delivery, rows.later(), scratch);
    String version = plan.definition().version();
    boolean inTurn = purpose != Purpose.SURVEY && !plan.picksWinners();
    versions =
        version == null
            ? null
            : new Versions(plan, session, validator, version, inTurn, overtaking != null);
  }

  public void evaluate(List<LoadRow> chunk) {
    validate(chunk);
    // A fix may give a row another key. Without any, knowing the new keys spares matching them.
    boolean keysAreFinal = repeats != null && repeats.beganWithNone();
    if (keysAreFinal) {
      markNewKeys(chunk);
    }
    if (repeats != null) {
      repeats.apply(chunk);
    }
    if (overtaking != null) {
      chunk.forEach(
          it -> it.overtaken = (it.keyed || !plan.hasKey()) && overtaking.covers(it.row.values()));
    }
    if (!keysAreFinal) {
      markNewKeys(chunk);
    }
    if (versions != null) {
      versions.apply(chunk);
    }
    if (repeats == null) {
      keys.guardRekeyed(chunk);
      baselines.guard(chunk, purpose == Purpose.WRITE && !plan.linksRows());
    }
    if (plan.mode() == LoadMode.APPEND && plan.hasKey()) {
      keys.guardAppended(chunk);
    }
    if (plan.table().mayAlter()) {
      failAltered(chunk);
    }
  }

  /**
   * Whether a chunk can be evaluated while the rows before it are uncommitted or yet to be held.
   */
  public boolean mayFollowUncommitted(List<LoadRow> chunk) {
    return chunk.get(0).validated
        && (first == null
            || first.isOver()
            || (repeats != null && repeats.beganWithNone() && first.tryMark(chunk)));
  }

  private void markNewKeys(List<LoadRow> chunk) {
    if (first != null) {
      first.mark(chunk);
    }
  }

  private void validate(List<LoadRow> chunk) {
    if (purpose == Purpose.SURVEY && repeats != null && plan.surveysOnlyKeys()) {
      chunk.forEach(LoadRow::readKey);
    } else if (!chunk.isEmpty() && !chunk.get(0).validated) {
      validator.validate(chunk);
    }
  }

  /** Fails the rows with a value that the table would round or cut. */
  private void failAltered(List<LoadRow> chunk) {
    for (LoadRow candidate : chunk) {
      Row row = candidate.row;
      if (!candidate.deletes) {
        plan.table().alteration(row).ifPresent(found -> row.fail(LoadErrors.refused(found)));
      }
    }
  }

  /** To be told of each chunk once it has been written, and its errors are final. */
  public void written(List<LoadRow> chunk) {
    baselines.take(chunk);
    if (repeats != null) {
      repeats.expect(chunk);
    }
  }

  public void operatorHasActed() {
    if (repeats != null) {
      repeats.operatorHasActed();
    }
  }
}
