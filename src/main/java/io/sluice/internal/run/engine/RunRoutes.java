package io.sluice.internal.run.engine;

import io.sluice.internal.run.camel.RunConsumers;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.Pipeline;
import io.sluice.internal.run.pipeline.PipelineSteps;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.store.jdbc.SqlValues;
import org.apache.camel.CamelExecutionException;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;

/** Takes runs through the Camel routes of their processes. Thread-safe. */
final class RunRoutes {
  private final RunConsumers consumers;
  private final ProducerTemplate producer;

  RunRoutes(RunConsumers consumers, ProducerTemplate producer) {
    this.consumers = consumers;
    this.producer = producer;
  }

  /** Throws what a step has thrown. */
  void send(PreparedProcess process, Run run, Object plan) {
    if (!(plan instanceof RunPlan planned)) {
      Exchange done =
          producer.send(
              process.flow(),
              exchange -> {
                run.travelsIn(exchange);
                exchange.getMessage().setBody(plan);
              });
      if (done.getException() != null) {
        throw CamelExecutionException.wrapCamelExecutionException(done, done.getException());
      }
      return;
    }
    Pipeline pipeline = new Pipeline(run, planned);
    consumers.process(
        process.name(),
        process.definition().basics().kind(),
        exchange -> {
          exchange.setProperty(PipelineSteps.PIPELINE, pipeline);
          Message message = exchange.getMessage();
          message.setHeader("SluiceProcess", run.process());
          message.setHeader("SluiceRun", run.id());
          message.setHeader("SluiceCause", SqlValues.word(run.cause()));
          message.setBody(pipeline);
        });
    pipeline.requireConcluded();
  }
}
