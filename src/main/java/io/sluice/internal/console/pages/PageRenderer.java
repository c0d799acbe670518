package io.sluice.internal.console.pages;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.UserSession.FlashMessage;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.control.UnfinishedException;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders the precompiled templates, each within the frame that all pages share. */
public final class PageRenderer {
  private final Operations operations;
  private final TemplateEngine engine =
      TemplateEngine.createPrecompiled(
          null,
          ContentType.Html,
          PageRenderer.class.getClassLoader(),
          PageRenderer.class.getPackageName());

  /** An entry in the menu. */
  enum Section {
    OVERVIEW("Overview", "/", null),
    ERRORS("Errors", "/errors", null),
    QUARANTINE("Quarantine", "/quarantine", null),
    WARNINGS("Warnings", "/warnings", "load"),
    RUNS("Runs", "/runs", null),
    DELIVERIES("Deliveries", "/deliveries", null),
    REJECTED("Rejected files", "/rejected", null),
    LOAD("Load a file", "/load", null),
    TRACE("Trace a row", "/trace", "load"),
    MESSAGES("Messages", "/messages", "package"),
    CALLS("BAPI calls", "/calls", "bapi"),
    CONFLICTS("Conflicts", "/conflicts", "sync"),
    HISTORY("Who did what", "/history", null);

    final String label;
    final String path;

    /** If it is set, the entry shows only in a home that has a process of this kind. */
    private final @Nullable String kind;

    Section(String label, String path, @Nullable String kind) {
      this.label = label;
      this.path = path;
      this.kind = kind;
    }
  }

  /** What surrounds a page. */
  record Frame(
      String title,
      @Nullable Section section,
      List<Section> menu,
      String home,
      String actor,
      @Nullable FlashMessage flash,
      boolean renews,
      String content) {}

  /** Why a page cannot be shown. */
  record Problem(String title, String reason) {}

  /** The action of a form. */
  @FunctionalInterface
  interface Action {
    FlashMessage take(RequestFields form) throws IOException;
  }

  public PageRenderer(Operations operations) {
    this.operations = operations;
  }

  /** A page that renews itself, unless it answers a form. */
  WebResponse show(
      WebRequest request, @Nullable Section section, String title, String template, Object view) {
    return page(request, section, title, template, view, !request.changes());
  }

  /** A page that is costly, or must stay as it is. */
  WebResponse showOnce(
      WebRequest request, @Nullable Section section, String title, String template, Object view) {
    return page(request, section, title, template, view, false);
  }

  private WebResponse page(
      WebRequest request,
      @Nullable Section section,
      String title,
      String template,
      Object view,
      boolean renews) {
    Ui ui = new Ui(operations.clock(), request);
    List<Section> menu =
        Stream.of(Section.values())
            .filter(it -> it != Section.LOAD || ui.mayOperate())
            .filter(
                it -> it.kind == null || it == section || !operations.namesOf(it.kind).isEmpty())
            .toList();
    Frame frame =
        new Frame(
            title,
            section,
            menu,
            Objects.toString(operations.settings().home().root().getFileName(), "/"),
            request.actor(),
            request.isRefresh() ? null : request.session().takeFlash(),
            renews,
            render(template, Map.of("it", view, "ui", ui)));
    return WebResponse.text(
        "text/html", request.base().applyToLinks(render("frame", Map.of("it", frame, "ui", ui))));
  }

  public WebResponse problem(WebRequest request, int status, String reason) {
    String title = status == 404 ? "Not found" : status < 500 ? "Refused" : "That did not work";
    return showOnce(request, null, title, "problem", new Problem(title, reason));
  }

  /** Carries out an action, and redirects to the page of its form, which shows the outcome. */
  WebResponse act(WebRequest request, Action action) throws IOException {
    request.session().flash(once(request, action));
    return WebResponse.redirect(request.form().text("back"));
  }

  /** Carries out an action. The same form from the same page only gets the same answer again. */
  FlashMessage once(WebRequest request, Action action) throws IOException {
    RequestFields form = request.form();
    if (form.text("once").isEmpty()) {
      return outcomeOf(action, form);
    }
    List<Object> sent = new ArrayList<>(List.of(request.actor(), request.target()));
    form.names().forEach(name -> sent.add(List.of(name, form.all(name))));
    String outcome =
        operations
            .sentForms()
            .once(
                Digests.of(StrictJson.MAPPER.writeValueAsString(sent)),
                () -> StrictJson.storable(StrictJson.MAPPER.valueToTree(outcomeOf(action, form))));
    return StrictJson.read(outcome, FlashMessage.class);
  }

  private FlashMessage outcomeOf(Action action, RequestFields form) throws IOException {
    try {
      return action.take(form);
    } catch (RefusedException | UnfinishedException e) {
      return FlashMessage.refused(HttpStatusException.of(e, operations.scope()).reason());
    }
  }

  String render(String template, Map<String, Object> parameters) {
    StringOutput output = new StringOutput();
    engine.render(template + ".jte", parameters, output);
    return output.toString();
  }
}
