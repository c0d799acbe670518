package io.sluice.internal.packaging;

import io.sluice.internal.packaging.delivery.PackageTransaction;
import io.sluice.internal.packaging.intake.MessageFileRun;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.run.kind.DryRun;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;

/** What {@code check FILE} does: it records the file, and delivers it where that can be undone. */
record PackageDryRun(PackageProcess process, Run run, DataSource source) {
  void perform() {
    QueueState before = QueueState.of(run.session(), run.process());
    MessageFileRun file = new MessageFileRun(process, run, null);
    try {
      file.open();
      file.chunks().forEachRemaining(chunk -> file.record(chunk.arrivals()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    file.conclude();
    long accepted = file.accepted();
    String to = process.definition().to().text();
    boolean tries =
        to.startsWith("sql:")
            && !to.contains("dataSource=")
            && before.taken() == before.recorded()
            && !before.paused();
    // A failing bundle may have messages that came before this file.
    long held =
        Math.min(accepted, (tries ? deliver() : Optional.<Long>empty()).orElseGet(this::untried));
    run.count(new Counts(accepted, accepted - held, 0, 0, 0, held, 0));
  }

  private long untried() {
    run.warn("the delivery through \"to\" was not tried");
    return 0;
  }

  /** How many messages it would hold; empty if it cannot be tried. */
  private Optional<Long> deliver() {
    CamelContext context = new DefaultCamelContext();
    context.start();
    try (ReceiverEndpoint outlet = new ReceiverEndpoint(context, source, process.definition())) {
      outlet.open();
      if (!outlet.isUndoable()) {
        return Optional.empty();
      }
      PackageTransaction dispatch =
          new PackageTransaction(
              process.definition(),
              process.inspector(),
              outlet,
              source,
              run::now,
              () -> false,
              DryRun.ID);
      long held = 0;
      for (PackageTransaction.Round round = dispatch.round(run.session(), true);
          round.worked();
          round = dispatch.round(run.session(), true)) {
        held += round.counts().held();
      }
      return Optional.of(held);
    } finally {
      context.stop();
    }
  }
}
