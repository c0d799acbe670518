package io.sluice.internal.console;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The way in and out for browsers. */
record SignIn(Door door, Pages pages, String whereabouts) {
  /** The form. It carries the style sheet within it, since every asset needs the token. */
  record View(String next, String name, @Nullable String problem, String whereabouts) {}

  void addTo(Routes routes) {
    routes.open("GET", "/sign-in", request -> form("/", "", null));
    routes.open("POST", "/sign-in", this::enter);
    routes.post(
        "/sign-out",
        request -> Reply.redirect("/sign-in").with("Set-Cookie", door.signOut(request)));
  }

  Reply form(String next, String name, @Nullable String problem) {
    return Reply.text(
            "text/html",
            pages.render("signIn", Map.of("it", new View(next, name, problem, whereabouts))))
        .with(
            "Content-Security-Policy",
            "default-src 'none'; style-src '%s'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
                .formatted(Assets.STYLES.hash()));
  }

  private Reply enter(Request request) throws IOException {
    Fields form = request.signInForm();
    return door.signIn(request, form.text("token"), form.text("name"))
        .map(cookie -> Reply.redirect(form.text("next")).with("Set-Cookie", cookie))
        .orElseGet(
            () ->
                form(form.text("next"), form.text("name"), "That is not the token.")
                    .withStatus(401)
                    .with("WWW-Authenticate", "Bearer"));
  }
}
