package io.sluice.internal.bapi;

import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.run.Cause;
import io.sluice.internal.run.Chunks;
import io.sluice.internal.run.Delivery;
import io.sluice.internal.run.Run;
import io.sluice.internal.run.Staging;
import io.sluice.internal.store.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** One run of a bapi process: which events it is for, and where their calls go. */
public final class BapiRun {
  private final Bapi process;
  private final Run run;
  private final Plan plan;
  private final Books books;
  private final List<Pass> passes = new ArrayList<>();
  private @Nullable Outlet outlet;
  private @Nullable Chunks<Chunk> chunks;
  private int finishedPasses;

  BapiRun(Bapi process, Run run) {
    this.process = process;
    this.run = run;
    Scratch scratch = new Scratch();
    run.onClose(scratch::close);
    plan = process.plan(run.session());
    books = new Books(plan, run, scratch);
  }

  /** Stages the file, if there is one, and takes over what an interrupted run has left. */
  void open(CamelContext context) throws IOException {
    Callers.requireWholeBaseline(run.session(), plan.process());
    stage();
    long edits = books.lock();
    Flights.recover(run.session(), plan.process(), run.now());
    boolean isFlat = plan.definition().destination() instanceof Destination.Flat;
    FlatFile file = new FlatFile(run, process.settings().home().outbox());
    file.recover(isFlat ? FlatText.header(plan.layout()) : "");
    books.commit();
    if (run.delivery().isPresent() && plan.definition().confirmation() != null && holdsDoubt()) {
      addHeld(Clerk.Reach.IN_DOUBT);
    }
    if (plan.definition().readsFiles()) {
      run.delivery().ifPresentOrElse(this::addDelivery, () -> addHeld(Clerk.Reach.HELD));
    } else {
      addTables(edits);
    }
    outlet =
        isFlat
            ? new FlatOutlet(plan, run.session(), books, file)
            : new Poster(plan, run, books, sap(context), process.logon());
  }

  /** Like {@link #open}, for a file of which nothing is to be sent or written. */
  void openDry() {
    stage();
    run.delivery().ifPresent(this::addDelivery);
    outlet = new DryOutlet(plan, run.session(), books);
  }

  private boolean holdsDoubt() {
    return new Quarantine(run.session(), plan.process())
        .hasOpen(List.of(BapiErrors.OUTCOME_UNKNOWN));
  }

  private void stage() {
    if (run.awaitsFile()) {
      Staging.storeFile(run, process::count);
    }
  }

  private Sap sap(CamelContext context) {
    Destination destination = plan.definition().destination();
    if (destination instanceof Destination.Soap soap) {
      return new SoapSap(soap, process.settings().limits());
    } else if (destination instanceof Destination.Jco jco) {
      return new JcoSap(jco, process.settings().home().lib());
    }
    EndpointSap endpoint =
        new EndpointSap(context, process.name(), (Destination.Endpoint) destination);
    run.onClose(endpoint::close);
    return endpoint;
  }

  private void addTables(long edits) {
    Clerk.Reach usual = run.cause() == Cause.RESOLVER ? Clerk.Reach.HELD : Clerk.Reach.NEW_AND_HELD;
    Clerk clerk = new Clerk(plan, run.session(), run.isFull() ? Clerk.Reach.ALL : usual, run.now());
    Feed feed = process.tableFeed(plan, clerk::wanted);
    run.onClose(feed::close);
    passes.add(
        new Pass(
            feed,
            clerk,
            () -> Vanished.supersede(run, books, process.settings().chunkRows(), edits)));
  }

  private void addDelivery(Delivery delivery) {
    JsonEvents events = new JsonEvents(plan);
    FileFeed feed = new FileFeed(plan, run.session(), delivery, process.settings(), events);
    run.onClose(feed::close);
    boolean whole = run.position() == 0;
    feed.skip(run.position());
    Runnable remark =
        () -> {
          Set<String> optional = ExpectedMembers.declaredOptional(plan.definition());
          List<String> absent =
              events.neverSeen().stream()
                  .filter(name -> !optional.contains(name.toLowerCase(Locale.ROOT)))
                  .toList();
          if (whole && !absent.isEmpty()) {
            run.warn("no event has a member called " + String.join(" or ", absent));
          }
        };
    passes.add(new Pass(feed, new Clerk(plan, run.session(), Clerk.Reach.ALL, run.now()), remark));
  }

  private void addHeld(Clerk.Reach reach) {
    Feed feed = new HeldFeed(plan, run.session(), process.settings().chunkRows());
    passes.add(new Pass(feed, new Clerk(plan, run.session(), reach, run.now()), () -> {}));
  }

  Chunks<Chunk> chunks() {
    chunks = run.chunks(this::nextChunk);
    return chunks;
  }

  private Optional<Chunk> nextChunk() {
    for (; finishedPasses < passes.size(); finishedPasses++) {
      Pass pass = passes.get(finishedPasses);
      List<Event> events = pass.feed().next();
      if (!events.isEmpty()) {
        return Optional.of(new Chunk(events, pass.clerk(), books, Objects.requireNonNull(outlet)));
      }
    }
    return Optional.empty();
  }

  void conclude() {
    Objects.requireNonNull(chunks).requireExhausted();
    Objects.requireNonNull(outlet).finish();
    passes.forEach(pass -> pass.afterwards().run());
    if (books.incomparable() > 0) {
      run.warn(
          "the mapping has changed since %d of the events were posted, so their changes are noticed only from now on"
              .formatted(books.incomparable()));
    }
  }

  @Override
  public String toString() {
    return "run " + run.id() + " of " + plan.process();
  }
}
