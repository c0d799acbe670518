package io.sluice.internal.operate.records;

import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.operate.records.RecordQueries.Detail;
import io.sluice.internal.quarantine.OperatorActions.Action;

/** The fields of a record, named as in the views {@code sluice_held} and {@code sluice_errors}. */
public final class RecordShapes {
  private static final Shape<RecordSummary.Reason> ERROR =
      Shape.<RecordSummary.Reason>of()
          .with("code", reason -> reason.error().code())
          .with("place", reason -> reason.error().place())
          .with("message", reason -> reason.error().message())
          .with("missing_value", reason -> reason.error().missingValue())
          .with("status", RecordShapes::statusOf);

  public static final Shape<RecordSummary> RECORD =
      Shape.<RecordSummary>of()
          .with("id", RecordSummary::id)
          .with("process", RecordSummary::process)
          .with("source", RecordSummary::source)
          .with("line", RecordSummary::line)
          .with("row_key", RecordSummary::rowKey)
          .with("payload", RecordSummary::payload)
          .with("status", RecordSummary::status)
          .with("held_at", RecordSummary::heldAt)
          .with("resolved_at", RecordSummary::resolvedAt)
          .with("version", RecordSummary::version)
          .with("codes", RecordSummary::codes)
          .with("errors", record -> ERROR.many(record.errors()));

  private RecordShapes() {}

  /** One record with its values and its history. */
  public static Shape<Detail> detail() {
    Shape<Action> action =
        Shape.<Action>of()
            .with("action", Action::action)
            .with("actor", Action::actor)
            .with("acted_at", Action::at)
            .with("detail", Action::detail);
    return Shape.<Detail>of()
        .withAll(RECORD, Detail::summary)
        .with("values", Detail::values)
        .with("history", detail -> action.many(detail.history()));
  }

  public static String statusOf(RecordSummary.Reason reason) {
    return reason.open() ? "open" : "resolved";
  }
}
