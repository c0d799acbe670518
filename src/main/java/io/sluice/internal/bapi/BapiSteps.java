package io.sluice.internal.bapi;

import io.sluice.internal.bapi.flat.FlatRowBlock;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.EvaluatedChunk;
import io.sluice.internal.run.pipeline.Pipeline;
import io.sluice.internal.run.pipeline.PipelineSteps;
import java.io.IOException;
import java.util.Iterator;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;

/**
 * The steps that the route template {@code sluice-bapi} has besides those of the pipeline. Each
 * passes the body to a part of the run, which the exchange carries.
 */
public final class BapiSteps {
  /** The exchange property in which the route keeps the {@link PendingEvents} of a chunk. */
  private static final String PENDING = "SluicePendingEvents";

  BapiSteps() {}

  public boolean writesFlatFile(Exchange exchange) {
    return runOf(exchange).writesFlatFile();
  }

  public NumberedCalls numberCalls(EvaluatedChunk<ClassifiedEvents> chunk, Exchange exchange)
      throws IOException {
    return runOf(exchange).flatFileSink().number(chunk.value());
  }

  public Iterator<FlatRowBlock> flatRows(NumberedCalls calls, Exchange exchange) {
    return runOf(exchange).flatFileSink().split(calls);
  }

  public void appendRows(FlatRowBlock rows, Exchange exchange) throws IOException {
    runOf(exchange).flatFileSink().append(rows);
  }

  public ClassifiedEvents storeCalls(NumberedCalls calls, Exchange exchange) throws IOException {
    return runOf(exchange).flatFileSink().store(calls);
  }

  public PendingEvents queueEvents(EvaluatedChunk<ClassifiedEvents> chunk, Exchange exchange) {
    return sapOf(exchange).queue(chunk.value());
  }

  public boolean hasPendingEvents(@ExchangeProperty(PENDING) PendingEvents pending) {
    return !pending.isEmpty();
  }

  public ClassifiedEvents nextEvents(
      @ExchangeProperty(PENDING) PendingEvents pending, Exchange exchange) {
    return sapOf(exchange).next(pending);
  }

  /** An event that needs SAP always comes alone. */
  public boolean needsSap(ClassifiedEvents events, Exchange exchange) {
    return sapOf(exchange).needsSap(events.decisions().get(0));
  }

  public ClassifiedEvents connect(ClassifiedEvents event, Exchange exchange) {
    return event.map(it -> sapOf(exchange).connect(it, event.selection()));
  }

  public ClassifiedEvents confirm(ClassifiedEvents event, Exchange exchange) {
    return event.map(it -> sapOf(exchange).confirm(it, event.selection()));
  }

  public ClassifiedEvents post(ClassifiedEvents event, Exchange exchange) {
    return event.map(sapOf(exchange)::post);
  }

  public void failIfOutcomeUnknown(Exchange exchange) {
    sapOf(exchange).failIfOutcomeUnknown();
  }

  public Applied recordEvents(ClassifiedEvents events, Exchange exchange) {
    return runOf(exchange).recorder().record(events);
  }

  private static SapSink sapOf(Exchange exchange) {
    return runOf(exchange).sapSink();
  }

  private static BapiRun runOf(Exchange exchange) {
    return (BapiRun) exchange.getProperty(PipelineSteps.PIPELINE, Pipeline.class).plan();
  }
}
