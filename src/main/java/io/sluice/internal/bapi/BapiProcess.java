package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.BapiErrorCodes;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventDependencies;
import io.sluice.internal.bapi.events.EventFixes;
import io.sluice.internal.bapi.flat.FlatFile;
import io.sluice.internal.bapi.mapping.SchemaBinding;
import io.sluice.internal.bapi.source.EventReader;
import io.sluice.internal.bapi.source.ExpectedMembers;
import io.sluice.internal.bapi.source.HeldSiblings;
import io.sluice.internal.bapi.source.SortedJsonRecords;
import io.sluice.internal.bapi.source.TableEventReader;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.rule.TablesRead;
import io.sluice.internal.run.kind.Preparation;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.LogonGuard;
import io.sluice.internal.run.pipeline.ReadAhead;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.SnapshotSession;
import io.sluice.internal.store.table.TargetSchema;
import io.sluice.internal.store.table.TrialTables;
import io.sluice.internal.support.ScratchFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A bapi process that is ready to run. Its sources are not its own and may change, so each run
 * binds its names anew.
 */
final class BapiProcess implements PreparedProcess {
  private final BapiDefinition definition;
  private final Preparation preparation;
  private final boolean baselines;
  private final TablesRead reads;
  private final LogonGuard logon = new LogonGuard("SAP");
  private final Map<String, String> waitsFor = new ConcurrentHashMap<>();

  BapiProcess(BapiDefinition definition, Preparation preparation, boolean baselines) {
    this.definition = definition;
    this.preparation = preparation;
    this.baselines = baselines;
    TargetSchema schema = preparation.schema();
    reads = EventDependencies.reads(definition, preparation.processes(), schema);
    waitsFor.putAll(EventDependencies.of(definition));

    if (!definition.readsFiles()) {
      definition.mapping().froms().stream()
          .filter(from -> !from.isSelect())
          .filter(
              from ->
                  schema
                      .planned(from.text())
                      .filter(it -> it.columnNames().containsAll(definition.keyNames()))
                      .isPresent())
          .forEach(from -> schema.searchedBy(from.text(), definition.keyNames()));
    }
  }

  @Override
  public ProcessDefinition definition() {
    return definition;
  }

  @Override
  public boolean hasUsersSql() {
    return true;
  }

  @Override
  public void tryOut(Session session, TrialTables rehearsal) {
    Problems problems = preparation.problems();
    HeldSiblings.requireWhole(definition, preparation.processes(), session, problems);
    if (!baselines) {
      CallingProcesses.requireMemory(session, definition, preparation.processes(), problems);
    }
    // SQL cannot be tried on a table that has yet to get a column. The first run does it then.
    if (rehearsal.incomplete().stream().noneMatch(reads::names)) {
      BoundDefinition.of(
              definition,
              new SchemaBinding(session, preparation.schema(), preparation.processes(), problems))
          .ifPresent(
              plan -> {
                plan.rules().tryOut(rehearsal);
                waitsFor.putAll(plan.rules().waitsFor());
              });
    }
  }

  /** Fails the run if the database no longer has what the process names. */
  BoundDefinition plan(Session session) {
    Problems problems = new Problems();
    SchemaBinding binding =
        new SchemaBinding(
            session, new TargetSchema(session, List.of()), preparation.processes(), problems);
    return BoundDefinition.of(definition, binding)
        .filter(plan -> problems.isEmpty())
        .orElseThrow(() -> RunException.failed(problems.toString()));
  }

  /** The events of its tables, read on a thread of their own. The caller closes it. */
  EventReader tableFeed(BoundDefinition plan, TableEventReader.Sieve sieve) {
    SnapshotSession snapshot = new SnapshotSession(preparation.database());
    ScratchFile scratch = new ScratchFile();
    try {
      HeldSiblings siblings =
          new HeldSiblings(plan, preparation.processes(), snapshot.session(), scratch);
      ReadAhead<BusinessEvent> ahead =
          new ReadAhead<>(new TableEventReader(plan, settings(), snapshot, siblings, sieve)::next);
      return new EventReader() {
        @Override
        public List<BusinessEvent> next() {
          return ahead.get();
        }

        @Override
        public void close() {
          try (snapshot;
              scratch) {
            ahead.close();
          }
        }
      };
    } catch (RuntimeException e) {
      snapshot.close();
      scratch.close();
      throw e;
    }
  }

  /** Checks the shape and the members of a file, and counts its events. */
  long count(InputStream in, String fileName) throws IOException {
    try (RecordReader reader = SortedJsonRecords.open(definition, settings(), in, fileName)) {
      ExpectedMembers members = new ExpectedMembers(definition);
      long records = 0;
      for (SourceRecord record;
          !members.areAllSeen() && (record = reader.next()) != null;
          records++) {
        members.note(record.text());
      }
      while (reader.skip()) {
        records++;
      }
      members.requireAll();
      return records;
    }
  }

  Settings settings() {
    return preparation.settings();
  }

  LogonGuard logon() {
    return logon;
  }

  @Override
  public Map<String, String> waitsFor() {
    return Map.copyOf(waitsFor);
  }

  @Override
  public boolean watches(String table) {
    return reads.mayInclude(table);
  }

  @Override
  public boolean couldRelease(Session session) {
    Set<String> passing = new HashSet<>(waitsFor.keySet());
    definition.rules().forEach(rule -> passing.add(rule.code().text()));
    // Whoever lets these pass owes the run as well.
    passing.removeAll(List.of(BapiErrorCodes.SAP_REFUSED, BapiErrorCodes.OUTCOME_UNKNOWN));
    return new QuarantineReader(session, name()).hasOpen(passing)
        && EventReleaseProbe.seesPassing(this, session);
  }

  /** A release that was interrupted may have left nothing held, and its file unfinished. */
  @Override
  public boolean holdsAny(Session session) {
    return PreparedProcess.super.holdsAny(session) || FlatFile.isPending(session, name());
  }

  @Override
  public BapiRun begin(Run run) {
    return new BapiRun(this, run);
  }

  @Override
  public void rehearse(Run run) {
    new BapiSteps().walk(begin(run));
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    if (!definition.readsFiles()) {
      throw new RefusedException(
          "Record %d is an event that %s reads from the database. Correct it there, and it is checked again."
              .formatted(record.id(), name()));
    }
    return new EventFixes(plan(session), session).amend(record, fix);
  }
}
