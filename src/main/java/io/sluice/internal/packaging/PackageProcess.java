package io.sluice.internal.packaging;

import io.sluice.internal.format.Limits;
import io.sluice.internal.packaging.correction.MessageFixes;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.delivery.PackageOutcomeWriter;
import io.sluice.internal.packaging.delivery.PackageTransaction;
import io.sluice.internal.packaging.delivery.PackagingJob;
import io.sluice.internal.packaging.intake.MessageFileRun;
import io.sluice.internal.packaging.intake.SenderIntake;
import io.sluice.internal.packaging.message.BodySplitter;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.RollingRun;
import io.sluice.internal.run.kind.Preparation;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A package process that is ready to run. Its SQL is not tried out, since the table that {@code to}
 * writes may be another database's, or be created by a route.
 */
public final class PackageProcess implements PreparedProcess {
  private static final int USUAL_BODY_BYTES = 32 << 20;

  private final PackageDefinition definition;
  private final Settings settings;
  private final Database database;
  private final MessageParser inspector;
  private final BodySplitter batches;
  private volatile @Nullable Running running;

  /** What it has once it is installed in a context. */
  record Running(PackagingJob job, SenderIntake reception) {}

  PackageProcess(PackageDefinition definition, Preparation preparation) {
    this.definition = definition;
    settings = preparation.settings();
    database = preparation.database();
    inspector = new MessageParser(definition, settings.limits());
    batches =
        new BodySplitter(
            inspector,
            settings
                .get("sluice.limits.body")
                .map(String::strip)
                .map(Scalars::size)
                .orElse(USUAL_BODY_BYTES));
  }

  /** Refuses all but an interface of a package process. */
  public static void requireInterface(ProcessDefinition process, String name) {
    interfaceOf(process, name);
  }

  private static Interface interfaceOf(ProcessDefinition process, String name) {
    if (!(process instanceof PackageDefinition own)) {
      throw new RefusedException("The process \"%s\" takes no messages.".formatted(process.name()));
    }
    List<String> names = own.interfaces().stream().map(Interface::name).toList();
    return own.find(name)
        .orElseThrow(
            () ->
                new RefusedException(
                    "Unknown interface \"%s\". %s".formatted(name, Problems.advice(name, names))));
  }

  /**
   * Takes one message or a batch, all or none, and returns once they are durable.
   *
   * @param body JSON as text, bytes or a stream; or a map, another object, or a collection of any
   * @param source where it comes from, for people
   * @throws RefusedException if it is past a limit, or there is no such interface
   * @throws RejectedExecutionException after an outage, for the sender to try again
   */
  public MessageReceipt take(String interfaceName, Object body, @Nullable String source)
      throws IOException, InterruptedException {
    Interface via = interfaceOf(definition, interfaceName);
    return running()
        .reception()
        .take(
            batches.of(
                via, body, new IncomingMessage.Origin(SqlValues.storable(source), null, null)));
  }

  Running attach(Installation installation) {
    DataSource source = database.dataSource();
    RollingRun clock = installation.shiftOf(name());
    ReceiverEndpoint outlet = new ReceiverEndpoint(installation.context(), source, definition);
    PackagingJob job =
        new PackagingJob(
            installation,
            new PackageTransaction(
                definition, inspector, outlet, source, clock::now, installation::isStopping, null));
    Running made = new Running(job, new SenderIntake(definition, installation, job));
    running = made;
    return made;
  }

  private Running running() {
    return Objects.requireNonNull(running, "Sluice has not been installed");
  }

  public MessageParser inspector() {
    return inspector;
  }

  public BodySplitter batches() {
    return batches;
  }

  public Limits limits() {
    return settings.limits();
  }

  public int chunkRows() {
    return settings.chunkRows();
  }

  @Override
  public PackageDefinition definition() {
    return definition;
  }

  @Override
  public Map<String, String> waitsFor() {
    String others =
        definition.resolvedBy().stream().map(Located::text).collect(Collectors.joining(" or "));
    return others.isEmpty()
        ? Map.of()
        : Map.of(PackageOutcomeWriter.DELIVERY_FAILED, "a run of " + others);
  }

  /** The package in hand may be about to hold a message for want of what has just come. */
  @Override
  public boolean holdsAny(Session session) {
    ProcessStates.lockForRun(session, name());
    return PreparedProcess.super.holdsAny(session);
  }

  /** It goes on taking messages in. The packaging job heeds the pause. */
  @Override
  public boolean runsWhilePaused() {
    return true;
  }

  @Override
  public MessageFileRun begin(Run run) {
    return new MessageFileRun(this, run, running().job());
  }

  @Override
  public void rehearse(Run run) {
    new PackageDryRun(this, run, database.dataSource()).perform();
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    return new MessageFixes(definition, inspector, session).amend(record, fix);
  }
}
