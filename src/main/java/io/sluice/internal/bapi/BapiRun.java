package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.calls.InFlightCalls;
import io.sluice.internal.bapi.definition.BapiErrorCodes;
import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.bapi.flat.FlatFile;
import io.sluice.internal.bapi.flat.FlatRowWriter;
import io.sluice.internal.bapi.sap.EndpointSapClient;
import io.sluice.internal.bapi.sap.JcoSapClient;
import io.sluice.internal.bapi.sap.SapClient;
import io.sluice.internal.bapi.sap.SoapSapClient;
import io.sluice.internal.bapi.source.EventReader;
import io.sluice.internal.bapi.source.ExpectedMembers;
import io.sluice.internal.bapi.source.FileEventReader;
import io.sluice.internal.bapi.source.HeldEventReader;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Chunks;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Staging;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.support.ScratchFile;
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
  private final BapiProcess process;
  private final Run run;
  private final BoundDefinition plan;
  private final EventResults books;
  private final List<EventPass> passes = new ArrayList<>();
  private @Nullable CallSink outlet;
  private @Nullable Chunks<EventChunk> chunks;
  private int finishedPasses;

  BapiRun(BapiProcess process, Run run) {
    this.process = process;
    this.run = run;
    ScratchFile scratch = new ScratchFile();
    run.onClose(scratch::close);
    plan = process.plan(run.session());
    books = new EventResults(plan, run, scratch);
  }

  /** Stages the file, if there is one, and takes over what an interrupted run has left. */
  void open(CamelContext context) throws IOException {
    CallingProcesses.requireWholeBaseline(run.session(), plan.process());
    stage();
    long edits = books.lock();
    InFlightCalls.recover(run.session(), plan.process(), run.now());
    boolean isFlat = plan.definition().destination() instanceof CallDestination.Flat;
    FlatFile file = new FlatFile(run, process.settings().home().outbox());
    file.recover(isFlat ? FlatRowWriter.header(plan.layout()) : "");
    books.commit();
    if (run.delivery().isPresent() && plan.definition().confirmation() != null && holdsDoubt()) {
      addHeld(EventClassifier.Reach.IN_DOUBT);
    }
    if (plan.definition().readsFiles()) {
      run.delivery().ifPresentOrElse(this::addDelivery, () -> addHeld(EventClassifier.Reach.HELD));
    } else {
      addTables(edits);
    }
    outlet =
        isFlat
            ? new FlatFileSink(plan, run.session(), books, file)
            : new SapSink(plan, run, books, sap(context), process.logon());
  }

  /** Like {@link #open}, for a file of which nothing is to be sent or written. */
  void openDry() {
    stage();
    run.delivery().ifPresent(this::addDelivery);
    outlet = new DryRunSink(plan, run.session(), books);
  }

  private boolean holdsDoubt() {
    return new QuarantineReader(run.session(), plan.process())
        .hasOpen(List.of(BapiErrorCodes.OUTCOME_UNKNOWN));
  }

  private void stage() {
    if (run.awaitsFile()) {
      Staging.storeFile(run, process::count);
    }
  }

  private SapClient sap(CamelContext context) {
    CallDestination destination = plan.definition().destination();
    if (destination instanceof CallDestination.Soap soap) {
      return new SoapSapClient(soap, process.settings().limits());
    } else if (destination instanceof CallDestination.Jco jco) {
      return new JcoSapClient(jco, process.settings().home().lib());
    }
    EndpointSapClient endpoint =
        new EndpointSapClient(context, process.name(), (CallDestination.Endpoint) destination);
    run.onClose(endpoint::close);
    return endpoint;
  }

  private void addTables(long edits) {
    EventClassifier.Reach usual =
        run.cause() == Cause.RESOLVER
            ? EventClassifier.Reach.HELD
            : EventClassifier.Reach.NEW_AND_HELD;
    EventClassifier clerk =
        new EventClassifier(
            plan, run.session(), run.isFull() ? EventClassifier.Reach.ALL : usual, run.now());
    EventReader feed = process.tableFeed(plan, clerk::wanted);
    run.onClose(feed::close);
    passes.add(
        new EventPass(
            feed,
            clerk,
            () -> RemovedEvents.supersede(run, books, process.settings().chunkRows(), edits)));
  }

  private void addDelivery(Delivery delivery) {
    JsonEvents events = new JsonEvents(plan);
    FileEventReader feed =
        new FileEventReader(plan, run.session(), delivery, process.settings(), events);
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
    passes.add(
        new EventPass(
            feed,
            new EventClassifier(plan, run.session(), EventClassifier.Reach.ALL, run.now()),
            remark));
  }

  private void addHeld(EventClassifier.Reach reach) {
    EventReader feed = new HeldEventReader(plan, run.session(), process.settings().chunkRows());
    passes.add(
        new EventPass(feed, new EventClassifier(plan, run.session(), reach, run.now()), () -> {}));
  }

  Chunks<EventChunk> chunks() {
    chunks = run.chunks(this::nextChunk);
    return chunks;
  }

  private Optional<EventChunk> nextChunk() {
    for (; finishedPasses < passes.size(); finishedPasses++) {
      EventPass pass = passes.get(finishedPasses);
      List<BusinessEvent> events = pass.feed().next();
      if (!events.isEmpty()) {
        return Optional.of(
            new EventChunk(events, pass.clerk(), books, Objects.requireNonNull(outlet)));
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
