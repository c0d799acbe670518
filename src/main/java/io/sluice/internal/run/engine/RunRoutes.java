package io.sluice.internal.run.engine;

import io.sluice.internal.run.camel.RunConsumers;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.Pipeline;
import io.sluice.internal.run.pipeline.PipelineSteps;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.store.jdbc.SqlValues;
import org.apache.camel.Message;

/** Takes runs through the Camel routes of their processes. Thread-safe. */
record RunRoutes(RunConsumers consumers) {
  /** Throws what a step has thrown. */
  void send(PreparedProcess process, Run run, RunPlan plan) {
    Pipeline pipeline = new Pipeline(run, plan);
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
