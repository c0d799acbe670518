package io.sluice.internal.sync;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.auth.TlsContexts;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.auth.AccessTokens;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.kind.Preparation;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.LogonGuard;
import io.sluice.internal.run.pipeline.ReleaseProbe;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.run.release.ReleaseScope;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.table.TrialTables;
import io.sluice.internal.sync.definition.DominoLogin;
import io.sluice.internal.sync.definition.DominoServer;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.FormCheck;
import io.sluice.internal.sync.domino.SharedHttpClient;
import io.sluice.internal.sync.held.DocumentFixes;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.held.HeldDocuments;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.pull.DeletionFeed;
import io.sluice.internal.sync.pull.PullRun;
import io.sluice.internal.sync.push.PushRun;
import io.sluice.internal.sync.push.WriteOperation;
import io.sluice.internal.sync.state.SyncDirection;
import io.sluice.internal.sync.tables.ChildKeys;
import io.sluice.internal.sync.tables.ExistingTableCheck;
import io.sluice.internal.sync.tables.Restores;
import io.sluice.internal.sync.tables.RowWriteRoute;
import io.sluice.internal.sync.tables.SyncInstaller;
import io.sluice.internal.sync.tables.SyncTables;
import io.sluice.internal.sync.tables.TableContinuity;
import io.sluice.internal.sync.tables.UnloggedChanges;
import io.sluice.internal.sync.write.UnknownWrites;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.ProducerTemplate;
import org.jspecify.annotations.Nullable;

/** A sync process that is ready to run. */
final class SyncProcess implements PreparedProcess {
  private static final int HELD_PAGE = 1000;

  private final SyncDefinition definition;
  private final SyncMapping mapping;
  private final SharedHttpClient http;
  private final @Nullable AccessTokens tokens;
  private final Database database;
  private final Processes processes;
  private final ReleaseScope releases;
  private final LogonGuard logon;
  private final DeletionFeed deletions = new DeletionFeed();
  private final Map<WriteOperation, AmbiguousAnswers> answers = new ConcurrentHashMap<>();

  /** Whether the latest pull has been through all documents. */
  private volatile boolean pullHasReadAll;

  SyncProcess(
      SyncDefinition definition, Preparation preparation, SharedHttpClient http, LogonGuard logon) {
    this.logon = logon;
    this.definition = definition;
    this.http = http;
    database = preparation.database();
    DominoServer server = definition.server();
    TlsContexts.check(server.tls(), preparation.problems());
    tokens =
        server.login() instanceof DominoLogin.ByOAuth login
            ? new AccessTokens(login.client(), server.tls(), database)
            : null;
    processes = preparation.processes();
    mapping = SyncMapping.of(definition, preparation);
    releases = new ReleaseScope(definition.basics(), mapping.rules().dependences(), Set.of());
    SyncInstaller.requestIndexes(definition, preparation.schema());
    new ExistingTableCheck(definition, preparation.schema(), preparation.problems())
        .check(preparation.database());
  }

  @Override
  public ProcessDefinition definition() {
    return definition;
  }

  @Override
  public boolean hasUsersSql() {
    return mapping.rules().hasUsersSql();
  }

  @Override
  public void tryOut(Session session, TrialTables tables) {
    mapping.rules().tryOut(session, tables);
  }

  @Override
  public void install(Session session) {
    SyncInstaller.install(session, definition);
  }

  @Override
  public void started(Session session) {
    releases.started(session);
  }

  @Override
  public void tableChanged(String table) {
    releases.tableChanged(table);
  }

  @Override
  public Map<String, String> waitsFor() {
    Map<String, String> waits = new HashMap<>(mapping.rules().waitsFor());
    waits.put(
        SyncErrorCodes.CONFLICT, "equal values on both sides, or \"sluice conflicts settle\"");
    return waits;
  }

  @Override
  public boolean watches(String table) {
    return mapping.rules().reads().mayInclude(table);
  }

  /** Evaluates the values that the quarantine has of each document, so it never calls Domino. */
  @Override
  public boolean couldRelease(Session session) {
    Set<String> codes = mapping.rules().waitsFor().keySet();
    return releases.look(
        session,
        selection ->
            (!selection.isAll() || new QuarantineReader(session, name()).hasOpen(codes))
                && ReleaseProbe.findsPassing(
                    session,
                    new HeldDocuments(session, name()).held(HELD_PAGE, selection),
                    records -> errorsOf(session, records),
                    error -> !codes.contains(error.code())));
  }

  private Map<Long, List<RecordError>> errorsOf(Session session, List<HeldRecord> records) {
    List<Row> rows =
        records.stream().map(record -> mapping.read(HeldDocument.of(record).cells())).toList();
    mapping.validate(session, rows);
    return IntStream.range(0, rows.size())
        .boxed()
        .collect(Collectors.toMap(i -> records.get(i).id(), i -> rows.get(i).errors()));
  }

  @Override
  public List<String> directions(Cause cause) {
    return definition.isTwoWay() && cause != Cause.RESOLVER
        ? List.of(SyncDirection.PULL.source(), SyncDirection.PUSH.source())
        : List.of(SyncDirection.PULL.source());
  }

  /** Logs in, checks the form and the tables, and plans the run for its direction. */
  @Override
  public RunPlan begin(Run run) {
    logon.check(run);
    TableContinuity.requireCurrent(run.session(), definition);
    DominoClient domino =
        DominoClient.connect(
            http,
            definition,
            tokens,
            mapping.settings().limits(),
            reason -> logon.failed(run, reason));
    FormCheck form = new FormCheck(definition, domino.form(), domino);
    form.requireMappedItems();
    SyncTables tables = tablesFor(run);
    Restores restores = new Restores(run, definition, tables);
    restores.notice();
    UnknownWrites unknown =
        new UnknownWrites(restores, tables.agreements(), domino, tables.mark().isHomeReplaced());
    if (SyncDirection.of(run) == SyncDirection.PULL) {
      new UnloggedChanges(run, definition, tables).noticeCascades();
      pullHasReadAll = false;
      return new PullRun(
          run, mapping, tables, domino, deletions, unknown, () -> pullHasReadAll = true);
    }
    form.requireOriginItem();
    if (pullHasReadAll) {
      // Each document that could show a restore has been looked at.
      tables.mark().acceptHome();
    }
    return new PushRun(
        run,
        mapping,
        tables,
        domino,
        unknown,
        pullHasReadAll,
        operation -> answers.computeIfAbsent(operation, any -> new AmbiguousAnswers()));
  }

  private SyncTables tablesFor(Run run) {
    ProducerTemplate producer = run.context().createProducerTemplate();
    run.onClose(producer::stop);
    return new SyncTables(
        mapping,
        run.session(),
        new RowWriteRoute(producer, name(), run.session().on(definition.basics().database())),
        new ChildKeys(run, database, definition, this::isLookedUp));
  }

  private boolean isLookedUp(String table) {
    return watches(table)
        || processes.all().stream()
            .flatMap(process -> process.lookupTables().stream())
            .anyMatch(it -> it.text().equals(table));
  }

  @Override
  public void dryRun(Run run) {
    throw new RefusedException(name() + " reads Domino, and takes no file.");
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    return new DocumentFixes(mapping).amend(session, record, fix);
  }
}
