package io.sluice.internal.operate;

import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.operate.check.DraftRequest;
import io.sluice.internal.operate.check.FileCheck;
import io.sluice.internal.operate.control.AuditTrail;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.operate.control.PauseControl;
import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.control.RunHistory;
import io.sluice.internal.operate.control.SentForms;
import io.sluice.internal.operate.deliveries.DeliveryActions;
import io.sluice.internal.operate.deliveries.DeliveryQueries;
import io.sluice.internal.operate.deliveries.OpenRejections;
import io.sluice.internal.operate.deliveries.RowTracing;
import io.sluice.internal.operate.errors.MissingValueExport;
import io.sluice.internal.operate.errors.OpenErrors;
import io.sluice.internal.operate.errors.QuarantineCounter;
import io.sluice.internal.operate.errors.QuarantineCounts;
import io.sluice.internal.operate.errors.WarningQueries;
import io.sluice.internal.operate.kinds.CallOperations;
import io.sluice.internal.operate.kinds.MessageActions;
import io.sluice.internal.operate.kinds.MessageQueries;
import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.operate.records.RecordQueries;
import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.internal.operate.records.SheetExport;
import io.sluice.internal.operate.records.SheetImport;
import io.sluice.internal.operate.status.HealthReport;
import io.sluice.internal.operate.status.HeldCounter;
import io.sluice.internal.operate.status.HomeStatus;
import io.sluice.internal.operate.status.RunActivity;
import io.sluice.internal.operate.status.RunStatistics;
import io.sluice.internal.operate.status.StatusReader;
import io.sluice.internal.operate.uploads.Uploads;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.kind.TraceEvent;
import io.sluice.internal.store.Database;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations on one running Sluice, for the console's pages and its API. Thread-safe. */
public final class Operations implements AutoCloseable {
  private final Installation installation;
  private final Supplier<List<Kind>> kinds;
  private final RunStatistics statistics;
  private final ExecutorService background;
  private final QuarantineCounter counter;
  private final HeldCounter heldCounter;
  private final AccessScope scope;

  /**
   * Takes over the executor, and shuts it down when it is closed.
   *
   * @param kinds makes new instances, for checks that must not touch the running ones
   * @param background counts the records of processes that hold many
   */
  public Operations(
      Installation installation,
      Supplier<List<Kind>> kinds,
      RunStatistics statistics,
      ExecutorService background) {
    this.installation = installation;
    this.kinds = kinds;
    this.statistics = statistics;
    this.background = background;
    counter = new QuarantineCounter(database(), clock(), background);
    heldCounter = new HeldCounter(database(), clock(), background);
    scope = AccessScope.ALL;
  }

  private Operations(Operations whole, AccessScope scope) {
    installation = whole.installation;
    kinds = whole.kinds;
    statistics = whole.statistics;
    background = whole.background;
    counter = whole.counter;
    heldCounter = whole.heldCounter;
    this.scope = scope;
  }

  /** The same operations for an account, to which no process outside the scope exists. */
  public Operations within(AccessScope narrower) {
    return new Operations(this, narrower.in(processes().definitions()));
  }

  public AccessScope scope() {
    return scope;
  }

  public PreparedProcesses processes() {
    return installation.processes();
  }

  public Processes definitions() {
    return scope.narrow(processes().definitions());
  }

  public Settings settings() {
    return processes().settings();
  }

  public Database database() {
    return processes().database();
  }

  public Clock clock() {
    return installation.clock();
  }

  public List<Kind> kinds() {
    return kinds.get();
  }

  /** The names of the enabled processes, sorted. */
  public List<String> names() {
    return definitions().all().stream().map(ProcessDefinition::name).sorted().toList();
  }

  /** The names of the enabled processes of one kind. */
  public List<String> namesOf(String kind) {
    return definitions().all().stream()
        .filter(it -> it.basics().kind().equals(kind))
        .map(ProcessDefinition::name)
        .toList();
  }

  /** Whether Sluice is running, none of its workers is stuck, and the database answers. */
  public boolean isHealthy() {
    return HealthReport.of(installation).isUp();
  }

  public RunStatistics statistics() {
    return statistics;
  }

  /** The numbers of held records. They may be outdated for a process that holds many. */
  public QuarantineCounts counts() {
    return counter.read().within(scope);
  }

  /** The status of the home, with the numbers of held records taken from the given counts. */
  public HomeStatus status(QuarantineCounts counts) throws IOException {
    return StatusReader.read(
            settings(), database(), processes().definitions(), process -> counts.of(process).held())
        .within(scope);
  }

  /** The status of the home, with the held records counted on the spot. */
  public HomeStatus exactStatus() throws IOException {
    return StatusReader.read(settings(), database(), processes().definitions()).within(scope);
  }

  /** What one process has loaded and held, or all of them if it is null. */
  public RunActivity activity(@Nullable String process, RunActivity.Period period) {
    return RunActivity.of(
        database(),
        heldCounter,
        it -> scope.includes(it) && (process == null || process.equals(it)),
        period);
  }

  public RunHistory runs() {
    return new RunHistory(settings().home(), database(), scope);
  }

  public DeliveryQueries deliveries() {
    return new DeliveryQueries(settings().home(), database(), scope);
  }

  public OpenRejections rejections() {
    return new OpenRejections(database(), scope);
  }

  public DeliveryActions deliveryRequests() {
    return new DeliveryActions(installation.deliveries(), deliveries());
  }

  public List<String> keyOf(String process) {
    return new RowTracing(processes()).keyOf(enabled(process));
  }

  public WarningQueries warnings() {
    return new WarningQueries(settings().home(), database(), scope);
  }

  public Uploads uploads(String actor) {
    return new Uploads(installation, kinds, scope, actor);
  }

  public List<TraceEvent> trace(String process, Map<String, String> values) {
    return new RowTracing(processes())
        .trace(enabled(process), values).stream().map(new Redaction(scope)::of).toList();
  }

  /**
   * The process files as they are now, which may differ from those that are running. It is not
   * narrowed.
   */
  public PreparedProcesses onDisk() {
    return PreparedProcesses.check(settings(), database(), kinds());
  }

  /** A process file for a sample. It is not narrowed: its lookups may name any table. */
  public String draft(DraftRequest request) throws IOException {
    return request.withLookupsIn(database()).withReports();
  }

  public FileCheck fileCheck() {
    return new FileCheck(onDisk(), scope);
  }

  public SheetExport sheetExport(String actor) {
    return new SheetExport(settings(), database(), definitions(), actor, clock(), scope);
  }

  public SheetImport sheetImport(String actor) {
    return new SheetImport(processes(), actor, clock(), scope);
  }

  /** Passes messages to a process, as {@link MessageQueries#submit} does. */
  public MessageReceipt submit(String process, String interfaceName, InputStream json)
      throws IOException, InterruptedException {
    return MessageQueries.submit(processes(), enabled(process), interfaceName, json);
  }

  private String enabled(String process) {
    return ProcessNames.enabled(definitions(), process).name();
  }

  public SentForms sentForms() {
    return new SentForms(database(), clock());
  }

  public AuditTrail audit() {
    return new AuditTrail(database(), scope);
  }

  public void trigger(String process, boolean full, boolean force, String actor) {
    new ManualTrigger(settings(), definitions(), process)
        .trigger(database(), full, force, actor, clock().instant());
  }

  /** Pauses or resumes a process, and returns whether that changed anything. */
  public boolean setPaused(String process, boolean paused, String actor) {
    new ProcessNames(settings().home(), database(), scope).require(process);
    PauseControl control = new PauseControl(settings(), database());
    return paused
        ? control.pause(process, actor, clock().instant())
        : control.resume(process, actor, clock().instant());
  }

  public OpenErrors errors() {
    return new OpenErrors(settings().home(), database(), scope);
  }

  public MissingValueExport missingValues() {
    return new MissingValueExport(database(), definitions(), errors());
  }

  public RecordQueries records() {
    return new RecordQueries(settings().home(), database(), scope);
  }

  public RecordActions recordActions(String actor) {
    return new RecordActions(settings(), database(), actor, clock(), scope);
  }

  public RecordActions.Fixed fix(
      String actor, RecordSelection selection, Map<String, String> values, boolean overwrite) {
    return recordActions(actor).fix(processes(), selection, values, overwrite);
  }

  public RecordActions.Fixed accept(String actor, RecordSelection selection, String reason) {
    return recordActions(actor).accept(processes(), selection, reason);
  }

  public CallOperations calls() {
    return new CallOperations(settings(), database(), scope);
  }

  public MessageQueries messages() {
    return new MessageQueries(settings(), database(), scope);
  }

  public MessageActions messageActions(String actor) {
    return new MessageActions(settings(), database(), actor, clock(), scope);
  }

  public SyncConflicts conflicts() {
    return new SyncConflicts(settings(), database(), scope);
  }

  @Override
  public void close() {
    counter.close();
    background.shutdown();
  }
}
