package io.sluice.internal.sync;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.quarantine.record.StoredError;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.kind.Preparation;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.LogonGuard;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.table.TargetSchema;
import io.sluice.internal.store.table.TrialTables;
import io.sluice.internal.sync.definition.AddedColumns;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoFailures;
import io.sluice.internal.sync.domino.DominoHttp;
import io.sluice.internal.sync.domino.FormSchema;
import io.sluice.internal.sync.held.DocumentFixes;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.pull.PullRun;
import io.sluice.internal.sync.push.PushRun;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.RemovalOverride;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.tables.SyncInstaller;
import io.sluice.internal.sync.tables.SyncTables;
import io.sluice.internal.sync.tables.TableContinuity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.CamelContext;

/** A sync process that is ready to run. */
public final class SyncProcess implements PreparedProcess {
  public static final String TO_SQL = "domino-to-sql";
  public static final String TO_DOMINO = "sql-to-domino";
  private static final int PAGE = 1000;

  private final SyncDefinition definition;
  private final SyncMapping plan;
  private final LogonGuard logon = new LogonGuard("Domino");

  SyncProcess(SyncDefinition definition, Preparation preparation) {
    this.definition = definition;
    plan = new SyncMapping(definition, preparation);
    TargetSchema schema = preparation.schema();
    // The installer indexes the main table.
    definition.targets().stream()
        .skip(1)
        .forEach(
            target -> schema.searchedBy(target.table().name(), List.of(AddedColumns.UNID.name())));
    if (!definition.key().isEmpty()) {
      schema.searchedBy(definition.table().text(), definition.key());
    }
    if (definition.back().creates()) {
      schema.searchedBy(definition.table().text(), List.of(AddedColumns.ORIGIN.name()));
    }
    definition.targets().forEach(target -> requireFit(target, schema, preparation.problems()));
    schema
        .stored(definition.table().text())
        .ifPresent(table -> requireFreeActive(table, preparation));
  }

  /**
   * A document that takes a row over by its key makes it active, whatever that column has meant.
   */
  private void requireFreeActive(StoredTable table, Preparation preparation) {
    StoredColumn active = table.column(AddedColumns.ACTIVE.name()).orElse(null);
    if (definition.key().isEmpty()
        || active == null
        || !active.comparesWith(ColumnType.BOOLEAN)
        || table.column(AddedColumns.UNID.name()).isPresent()) {
      return;
    }
    try (Session session = preparation.database().session()) {
      if (session.number(
              "select 1 from %s where %s is false limit 1".formatted(table.sql(), active.sql()))
          > 0) {
        preparation
            .problems()
            .add(
                definition.table().place(),
                "%1$s.active is false in some rows, and a sync sets it to true for each document that it selects. Rename the column. If it is to be the sync's, run: alter table %1$s add column unid varchar"
                    .formatted(definition.table()));
      }
    }
  }

  /** A table that exists may have one of a sync's own columns for something else. */
  private static void requireFit(ProcessTarget target, TargetSchema schema, Problems problems) {
    for (ColumnSpec own : List.of(AddedColumns.UNID, AddedColumns.ACTIVE, AddedColumns.POSITION)) {
      schema
          .stored(target.table().name())
          .flatMap(table -> table.column(own.name()))
          .filter(
              column -> target.table().columns().contains(own) && !column.comparesWith(own.type()))
          .ifPresent(
              column ->
                  problems.add(
                      target.place(),
                      "%s.%s is %s, and a sync needs it as %s."
                          .formatted(
                              target.table().name(), own.name(), column.typeName(), own.type())));
    }
  }

  @Override
  public ProcessDefinition definition() {
    return definition;
  }

  @Override
  public boolean hasUsersSql() {
    return plan.rules().hasUsersSql();
  }

  @Override
  public void tryOut(Session session, TrialTables rehearsal) {
    plan.rules().tryOut(session, rehearsal);
  }

  @Override
  public void install(Session session) {
    SyncInstaller.install(session, definition);
  }

  @Override
  public Map<String, String> waitsFor() {
    Map<String, String> waits = new HashMap<>(plan.rules().waitsFor());
    waits.put(
        SyncErrorCodes.CONFLICT, "equal values on both sides, or \"sluice conflicts settle\"");
    return waits;
  }

  @Override
  public boolean watches(String table) {
    return plan.rules().reads().mayInclude(table);
  }

  /** Goes by what the quarantine has of each document, so that a look never needs Domino. */
  @Override
  public boolean couldRelease(Session session) {
    Set<String> codes = plan.rules().waitsFor().keySet();
    if (!new QuarantineReader(session, name()).hasOpen(codes)) {
      return false;
    }
    HeldPages pages = new HeldPages(session, name(), PAGE);
    for (List<HeldRecord> page = pages.next(); !page.isEmpty(); page = pages.next()) {
      Map<Long, Row> rows = new HashMap<>();
      page.stream()
          .filter(HeldDocument::isDocument)
          .forEach(record -> rows.put(record.id(), plan.read(HeldDocument.of(record).cells())));
      plan.validate(session, List.copyOf(rows.values()));
      for (Map.Entry<Long, List<StoredError>> stored :
          RecordErrors.of(session, rows.keySet()).entrySet()) {
        List<RecordError> now = requireNonNull(rows.get(stored.getKey())).errors();
        if (stored.getValue().stream()
            .anyMatch(
                old ->
                    !old.mended()
                        && codes.contains(old.error().code())
                        && now.stream().noneMatch(old.error()::continues))) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public List<String> directions(Cause cause) {
    return definition.isTwoWay() && cause != Cause.RESOLVER
        ? List.of(TO_SQL, TO_DOMINO)
        : List.of(TO_SQL);
  }

  @Override
  public Object begin(Run run) {
    return new Start(this, run);
  }

  /** A run that has yet to get its Camel context. */
  record Start(SyncProcess process, Run run) {}

  Direction open(Run run, CamelContext context) {
    logon.check(run);
    Session session = run.session();
    TableContinuity.requireCurrent(session, definition);

    DominoHttp wire = new DominoHttp(definition.server(), reason -> logon.failed(run, reason));
    FormSchema form = new FormSchema(definition, DominoClient.form(wire, definition.form()));
    DominoClient domino =
        new DominoClient(definition.server(), wire, form, plan.settings().limits());
    form.requireFit(run, domino);
    Job job =
        new Job(
            plan,
            run,
            domino,
            form,
            new DominoFailures(domino),
            new SyncTables(definition, session, context),
            new AgreementStore(session, name()),
            new ChangeLog(session, definition),
            new RemovalOverride(run));
    return run.direction().orElseThrow().equals(TO_SQL)
        ? new PullRun(job, SyncCheckpoint.of(session, name()).orElse(null))
        : new PushRun(job);
  }

  @Override
  public void rehearse(Run run) {
    throw new RefusedException(name() + " reads Domino, and takes no file.");
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    return DocumentFixes.amend(plan, session, record, fix);
  }
}
