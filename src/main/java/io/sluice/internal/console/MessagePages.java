package io.sluice.internal.console;

import io.sluice.internal.console.Pages.Section;
import io.sluice.internal.console.Visit.Notice;
import io.sluice.internal.operate.Listing;
import io.sluice.internal.operate.MessageFilter;
import io.sluice.internal.operate.Messages.Message;
import io.sluice.internal.operate.Messages.Parcel;
import io.sluice.internal.operate.Page;
import java.util.List;

/** Messages, and the packages in which they were delivered. */
record MessagePages(Station station, Pages pages) {
  private static final int PAGE = 50;

  record MessageList(Page<Message> page, List<String> processes) {}

  record PackageList(Page<Parcel> page, List<String> processes) {}

  void addTo(Routes routes) {
    routes.get("/messages", this::messages);
    routes.get("/packages", this::packages);
    routes.post("/messages/{id}/retry", request -> pages.act(request, form -> retry(request)));
    routes.post("/messages/{id}/cancel", request -> pages.act(request, form -> cancel(request)));
  }

  private Reply messages(Request request) {
    Fields query = request.query();
    Listing<Message> latest =
        station.messages().latest(MessageApi.filterOf(query), query.number("from", Long.MAX_VALUE));
    MessageList view =
        new MessageList(Page.of(latest, PAGE, Message::id), station.namesOf("package"));
    return pages.show(request, Section.MESSAGES, "Messages", "messages", view);
  }

  private Reply packages(Request request) {
    Fields query = request.query();
    Listing<Parcel> latest =
        station
            .messages()
            .packages(query.optional("process"), query.number("from", Long.MAX_VALUE));
    PackageList view =
        new PackageList(Page.of(latest, PAGE, Parcel::id), station.namesOf("package"));
    return pages.show(request, Section.MESSAGES, "Packages", "packages", view);
  }

  private Notice retry(Request request) {
    station.messageActions(request).retry(List.of(request.id()), MessageFilter.NONE);
    return Notice.done("Message " + request.id() + " will be tried again.");
  }

  private Notice cancel(Request request) {
    station.messageActions(request).cancel(List.of(request.id()), MessageFilter.NONE);
    return Notice.done("Cancelled message " + request.id() + ".");
  }
}
