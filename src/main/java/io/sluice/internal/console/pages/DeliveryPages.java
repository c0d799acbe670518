package io.sluice.internal.console.pages;

import io.sluice.internal.console.api.DeliveryApi;
import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.UserSession.FlashMessage;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.PageRenderer.Section;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.access.Right;
import io.sluice.internal.operate.deliveries.DeliveryShapes;
import io.sluice.internal.operate.listing.Page;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.delivery.DeliveryReport;
import io.sluice.internal.run.delivery.DeliveryStatus;
import io.sluice.internal.run.engine.DeliveryRequests;
import io.sluice.internal.run.kind.UndoReport;
import io.sluice.internal.run.state.RunException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The list of deliveries, the page of one, and undoing and retrying it. */
public record DeliveryPages(Operations operations, PageRenderer pages) {
  private static final int PAGE = 50;

  record All(Page<DeliveryReport> page, List<String> processes) {}

  /**
   * One delivery.
   *
   * @param file where it lies now, from the home
   */
  record One(DeliveryReport delivery, @Nullable String file, boolean ofLoad) {
    boolean isRejected() {
      return delivery.status() == DeliveryStatus.REJECTED;
    }

    boolean offersUndo() {
      return ofLoad
          && (delivery.status() == DeliveryStatus.DONE
              || delivery.status() == DeliveryStatus.SKIPPED);
    }

    boolean offersRetry() {
      return delivery.source() != null
          && (delivery.status() == DeliveryStatus.UNDONE || (isRejected() && file != null));
    }
  }

  /** What an undo would do, or else why it is refused. */
  record Preview(
      DeliveryReport delivery, boolean overwrite, @Nullable UndoReport report, String refusal) {
    boolean needsOverwrite() {
      return !overwrite && refusal.contains("\"overwrite\"");
    }
  }

  public void addTo(Router routes) {
    routes.get(Right.READ, "/deliveries", this::list);
    routes.get(Right.READ, "/deliveries/{id}", this::one);
    routes.get(Right.MEND, "/deliveries/{id}/file", new DeliveryApi(operations)::download);
    routes.get(Right.OPERATE, "/deliveries/{id}/undo", this::preview);
    routes.post(Right.OPERATE, "/deliveries/{id}/undo", this::undo);
    routes.post(
        Right.OPERATE,
        "/deliveries/{id}/retry",
        request -> pages.act(request, form -> retry(request)));
  }

  private WebResponse list(WebRequest request) {
    RequestFields query = request.query();
    Page<DeliveryReport> page =
        Page.of(
            operations
                .deliveries()
                .list(query.optional("process"), query.optional("status"), query.number("from")),
            PAGE,
            DeliveryReport::id);
    return pages.show(
        request, Section.DELIVERIES, "Deliveries", "deliveries", new All(page, operations.names()));
  }

  private DeliveryReport find(WebRequest request) {
    return HttpStatusException.unlessMissing(() -> operations.deliveries().show(request.id()));
  }

  private WebResponse one(WebRequest request) {
    DeliveryReport delivery = find(request);
    One view =
        new One(
            delivery,
            operations
                .deliveries()
                .fileOf(delivery.id())
                .map(operations.settings().home()::nameOf)
                .orElse(null),
            operations.namesOf("load").contains(delivery.process()));
    return pages.show(request, Section.DELIVERIES, "Delivery " + delivery.id(), "delivery", view);
  }

  private WebResponse preview(WebRequest request) {
    DeliveryReport delivery = find(request);
    boolean overwrite = request.query().flag("overwrite");
    Preview view;
    try {
      DeliveryRequests.Undo dryRun =
          new DeliveryRequests.Undo(delivery.id(), true, overwrite, request.actor());
      view = new Preview(delivery, overwrite, operations.deliveryRequests().undo(dryRun), "");
    } catch (RefusedException e) {
      view =
          new Preview(
              delivery, overwrite, null, HttpStatusException.of(e, operations.scope()).reason());
    }
    return pages.showOnce(
        request, Section.DELIVERIES, "Undo delivery " + delivery.id(), "undo", view);
  }

  /** A refusal leads back to the preview, which is then a new one. */
  private WebResponse undo(WebRequest request) throws IOException {
    DeliveryReport delivery = find(request);
    FlashMessage outcome =
        pages.once(
            request,
            form -> {
              UndoReport report =
                  operations
                      .deliveryRequests()
                      .undo(
                          new DeliveryRequests.Undo(
                              delivery.id(),
                              false,
                              form.flag("overwrite"),
                              request.actor(),
                              form.text("preview")));
              return FlashMessage.done(
                  "Undid %s: %s.".formatted(delivery.label(), DeliveryShapes.changes(report)));
            });
    request.session().flash(outcome);
    return WebResponse.redirect(
        outcome.good() ? "/deliveries/" + delivery.id() : request.form().text("back"));
  }

  private FlashMessage retry(WebRequest request) {
    DeliveryReport delivery;
    try {
      delivery = operations.deliveryRequests().retry(request.id(), request.actor());
    } catch (RunException e) {
      return FlashMessage.refused(HttpStatusException.of(e, operations.scope()).reason());
    }
    return delivery.status() == DeliveryStatus.REJECTED
        ? FlashMessage.refused(
            "Retried %s, and it is rejected again: %s"
                .formatted(delivery.label(), delivery.message()))
        : FlashMessage.done(
            "Retried %s: %s.".formatted(delivery.label(), DeliveryShapes.outcome(delivery)));
  }
}
