package io.sluice.internal.load.overlap;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.journal.ChangeRecorder;
import io.sluice.internal.load.overlap.AppendedFile.Shared;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.LoadInput;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.delivery.ArchivedFiles;
import io.sluice.internal.run.delivery.Continuation;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.DeliveryReport;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.RunException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a file that an earlier file has brought already, so that they do not load
 * twice.
 */
public final class EarlierFiles {
  private final LoadPlan plan;
  private final Run run;
  private final FieldOrders orders;
  private @Nullable AppendedFile appended;
  private Shared shared = Shared.NONE;
  private Set<Long> carried = Set.of();

  /** Takes back a row that was cut short, unless the run takes over from one that has done so. */
  public EarlierFiles(
      LoadPlan plan,
      LoadInput input,
      Run run,
      Delivery delivery,
      ChangeRecorder recorder,
      Home home) {
    this.plan = plan;
    this.run = run;
    orders = new FieldOrders(run.session(), plan.process());
    String name = delivery.name();
    if (name == null) {
      return;
    }
    if (plan.comparesFiles() && !delivery.isRows()) {
      appended = AppendedFile.read(input, delivery, orders);
      List<AppendedFile> earlier =
          AppendedFile.resembling(run.session(), plan.process(), List.of(appended));
      takeOutForgotten(
          appended, earlier, new CarriedRows(plan, run.session(), input, delivery, orders));
      shared = appended.sharedWith(earlier, input, delivery, orders);
      if (delivery.id() != run.id() || plan.definition().naming().orderGroup().isPresent()) {
        shared = withinLater(appended, earlier, input, home).orElse(shared);
      }
      run.repeats(shared.delivery());
    }
    if (shared.size() > 0 && shared.size() == delivery.records() && run.position() == 0) {
      throw RunException.skipped(
          "it has the same rows as " + shared.file() + "; \"repeats: load\" would load it again");
    }
    Continuation continued = run.continuation().orElse(null);
    if (continued != null) {
      boolean cut =
          new CutRow(plan, input, run, recorder).find(continued, delivery, run.position() == 0);
      long whole = continued.records() - (cut ? 1 : 0);
      if (!plan.hasKey() && plan.mode() == LoadMode.APPEND && whole > shared.size()) {
        shared = new Shared(1, whole, name, continued.earlier());
        run.repeats(continued.earlier());
      }
    }
    if (shared.size() > 0) {
      run.warn(
          "%d of its rows have come before in %s, and are skipped"
              .formatted(shared.size(), shared.file()));
    }
  }

  private void takeOutForgotten(AppendedFile own, List<AppendedFile> earlier, CarriedRows moved) {
    List<AppendedFile> forgotten = earlier.stream().filter(moved::isForgotten).toList();
    earlier.removeAll(forgotten);
    carried = moved.positions(own, forgotten);
    if (!carried.isEmpty()) {
      run.warn(
          "%d of its rows were held when the load got another database, and are skipped since their records stand for them"
              .formatted(carried.size()));
    }
  }

  /**
   * A retried or late file may have been loaded meanwhile as the start or the end of a longer one.
   */
  private Optional<Shared> withinLater(
      AppendedFile own, List<AppendedFile> others, LoadInput input, Home home) {
    for (AppendedFile other : others) {
      Long id = other.delivery();
      if (id != null && other.records() > own.records() && isLater(other, id)) {
        DeliveryReport report = DeliveryReport.of(run.session(), id);
        Delivery.Content content =
            ArchivedFiles.contentOf(run.session(), home, report)
                .orElseThrow(
                    () ->
                        RunException.rejected(
                            "%s may have had its rows, and that file is gone from the archive"
                                .formatted(report.label())));
        if (other
                .sharedWith(
                    List.of(own),
                    input,
                    new Delivery(id, other.name(), other.records(), null, false, content),
                    orders)
                .size()
            > 0) {
          return Optional.of(new Shared(1, own.records(), other.name(), id));
        }
      }
    }
    return Optional.empty();
  }

  private boolean isLater(AppendedFile other, long id) {
    int byName =
        plan.definition()
            .fileOrder()
            .compare(other.name(), Objects.requireNonNull(run.origin().source()));
    return byName > 0 || (byName == 0 && id > run.deliveryId() && !run.isDry());
  }

  /** The same rows, with those that have come before marked to be skipped. */
  public Source<LoadRow> settle(Source<LoadRow> source) {
    if (shared.size() == 0 && carried.isEmpty()) {
      return source;
    }
    return source.map(
        chunk -> {
          chunk.stream()
              .filter(it -> shared.has(it.position) || carried.contains(it.position))
              .forEach(it -> it.fate = LoadRow.Fate.SETTLED);
          return chunk;
        });
  }

  /** To be called in the transaction that ends the run. */
  public void loaded() {
    if (!run.isDry()) {
      run.continuation().ifPresent(it -> Deliveries.noteContinued(run.session(), it.earlier()));
    }
    if (appended != null) {
      AppendedFile.store(run.session(), plan.process(), List.of(appended));
      orders.write();
    }
  }
}
