package io.sluice.internal.run.kind;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.reader.HomeFiles;
import io.sluice.internal.process.reader.HomeReader;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.Renaming;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.commit.PendingCommits;
import io.sluice.internal.store.dialect.Claim;
import io.sluice.internal.store.jdbc.MissingDriverException;
import io.sluice.internal.store.table.DeferredKeys;
import io.sluice.internal.store.table.TargetSchema;
import io.sluice.internal.store.table.TargetSchemas;
import io.sluice.internal.store.table.TrialTables;
import io.sluice.process.ConfigurationException;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The processes of a home, checked against each other and against the database. */
public final class PreparedProcesses {
  private final Settings settings;
  private final Database database;
  private final Processes definitions;

  private final Map<String, Kind> kinds = new LinkedHashMap<>();
  private final Map<String, PreparedProcess> byName = new ConcurrentHashMap<>();

  /** The processes that have no file and have turned up since the start, with their kinds. */
  private final Map<Located, Kind> admitted = new ConcurrentHashMap<>();

  /** The processes that a reload has taken over as they were, and neither checks nor installs. */
  private final Set<String> kept;

  private volatile HomeFiles files;

  private PreparedProcesses(HomeDefinitions home, Database database, List<PreparedProcess> kept) {
    this.kept = kept.stream().map(PreparedProcess::name).collect(Collectors.toSet());
    kept.forEach(process -> byName.put(process.name(), process));
    files = home.files();
    settings = home.settings();
    this.database = database;
    home.kinds().forEach(kind -> kinds.put(kind.reader().kind(), kind));
    definitions = home.processes();
  }

  /**
   * Changes nothing. Throws a configuration exception with every mistake that there is, and needs
   * each database that a process has tables in.
   */
  public static PreparedProcesses check(Settings settings, Database database, List<Kind> kinds) {
    return prepare(HomeDefinitions.read(settings, kinds), database, List.of(), false, false);
  }

  /** The same, but a process whose further database is away fails only when it is used. */
  public static PreparedProcesses check(HomeDefinitions home, Database database) {
    return prepare(home, database, List.of(), false, true);
  }

  /** Checks, and then creates the tables and takes over what renamed processes left. */
  public static PreparedProcesses install(HomeDefinitions home, Database database) {
    return prepare(home, database, List.of(), true, true);
  }

  /** Reads other versions of the home's files. Throws the mistakes that they have by themselves. */
  public HomeChange changeTo(HomeFiles next) {
    HomeDefinitions home = HomeDefinitions.read(settings, next, List.copyOf(kinds()));
    home.problems().throwIfAny();
    admitAgain(home.processes());
    return HomeChange.of(definitions, all(), files, home);
  }

  private void admitAgain(Processes later) {
    admitted.forEach(
        (name, kind) -> {
          if (later.find(name.text()).isEmpty() && !later.disabled().contains(name.text())) {
            HomeReader.admit(later, name, kind.reader(), settings);
          }
        });
  }

  /** Checks the processes that a change affects against the database, and changes nothing. */
  public void check(HomeChange change) {
    prepare(change, false);
  }

  /**
   * Installs the processes that a change affects, none of which may be at work.
   *
   * @return puts the change in force
   */
  public Runnable install(HomeChange change) {
    PreparedProcesses next = prepare(change, true);
    return () -> {
      admitAgain(next.definitions);
      byName.putAll(next.byName);
      definitions.adopt(next.definitions);
      byName.keySet().removeIf(name -> definitions.find(name).isEmpty());
      files = next.files;
    };
  }

  private PreparedProcesses prepare(HomeChange change, boolean installs) {
    List<PreparedProcess> unaffected =
        all().stream().filter(it -> !change.processes().contains(it.name())).toList();
    return change.processes().isEmpty()
        ? new PreparedProcesses(change.home(), database, unaffected)
        : prepare(change.home(), database, unaffected, installs, false);
  }

  private static PreparedProcesses prepare(
      HomeDefinitions home,
      Database database,
      List<PreparedProcess> kept,
      boolean installs,
      boolean mayWait) {
    Problems problems = home.problems();
    PreparedProcesses processes = new PreparedProcesses(home, database, kept);
    try (Session session = database.session()) {
      if (installs) {
        database.completeCommits(session);
        processes.completeCommitsOfRenamed(session);
        new DeferredKeys(database, null).restoreAbandoned(session);
      }
      Claim claim = database.claimSchema(session);
      try (claim) {
        TargetSchemas schemas = processes.schemas(session);
        processes.prepareEach(session, schemas, problems, mayWait);
        problems.throwIfAny();
        if (installs) {
          processes.installEach(session, schemas);
        }
      }
    } catch (StoreException e) {
      throw e.getCause() instanceof MissingDriverException missing
          ? new ConfigurationException(missing.sentence())
          : e;
    }
    return processes;
  }

  /** Their statements have the old name, so they cannot wait for a database that is away. */
  private void completeCommitsOfRenamed(Session session) {
    for (String pending : PendingCommits.processes(session)) {
      if (definitions.all().stream()
          .flatMap(it -> Renaming.formerNameOf(session, it).stream())
          .anyMatch(old -> pending.equals(old) || pending.startsWith(old + "/"))) {
        session.completeCommitsOfAnyNode(pending);
        session.commit();
      }
    }
  }

  private void prepareEach(
      Session session, TargetSchemas schemas, Problems problems, boolean mayWait) {
    boolean sound = problems.isEmpty();
    BiConsumer<ProcessDefinition, Runnable> orWait =
        (definition, work) -> {
          try {
            work.run();
          } catch (StoreException e) {
            // A run under the new name would keep it from taking over what the old one has.
            String away =
                schemas
                    .awayIn(e)
                    .filter(any -> mayWait && Renaming.formerNameOf(session, definition).isEmpty())
                    .orElseThrow(() -> e);
            byName.put(
                definition.name(),
                new WaitingProcess(definition, away, String.valueOf(e.getMessage())));
          }
        };
    for (ProcessDefinition definition : freshDefinitions()) {
      orWait.accept(
          definition,
          () -> byName.put(definition.name(), prepareOne(definition, schemas, problems)));
      Renaming.check(session, definition, problems);
      if (isWaiting(definition.name())) {
        continue;
      }
      TargetSchema schema = schemas.of(definition.basics().database());
      // In a file with mistakes, the types and the key may not be the ones that are meant.
      for (ProcessTarget target : sound ? definition.targets() : List.<ProcessTarget>of()) {
        schema.obstacles(target.table().name()).forEach(why -> problems.add(target.place(), why));
      }
    }
    if (fresh().stream().anyMatch(PreparedProcess::hasUsersSql)) {
      try (TrialTables trial = schemas.createTrialTables()) {
        fresh().forEach(it -> orWait.accept(it.definition(), () -> it.tryOut(session, trial)));
      }
    }
  }

  private List<ProcessDefinition> freshDefinitions() {
    return definitions.all().stream().filter(it -> isFresh(it.name())).toList();
  }

  private List<PreparedProcess> fresh() {
    return all().stream().filter(it -> isFresh(it.name())).toList();
  }

  private boolean isFresh(String name) {
    return !kept.contains(name) && !isWaiting(name);
  }

  private boolean isWaiting(String name) {
    return byName.get(name) instanceof WaitingProcess;
  }

  /** The processes that have yet to start, by the further database that they wait for. */
  public Map<String, List<String>> waiting() {
    Map<String, List<String>> names = new LinkedHashMap<>();
    for (PreparedProcess process : all()) {
      if (process instanceof WaitingProcess it) {
        names.computeIfAbsent(it.database(), any -> new ArrayList<>()).add(it.name());
      }
    }
    return names;
  }

  /** The change that starts processes which have waited. */
  public HomeChange changeToStart(Collection<String> names) {
    return new HomeChange(changeTo(files).home(), Set.of(), Set.copyOf(names));
  }

  /** Says why a process has to go on waiting. */
  public void keepWaiting(String name, String cause) {
    if (byName.get(name) instanceof WaitingProcess it) {
      byName.put(name, new WaitingProcess(it.definition(), it.database(), cause));
    }
  }

  private PreparedProcess prepareOne(
      ProcessDefinition definition, TargetSchemas schemas, Problems problems) {
    // A start has a second session for a process with a further database, which commits by a third.
    int least =
        definition.basics().database() == null
            ? connectionsOfRun(definition)
            : database.connectionsOfClaimedWork() + 2;
    if (database.gate().size() < least) {
      problems.add(definition.basics().place(), database.gate().tooSmall(definition.name(), least));
    }
    TargetSchema schema = schemas.of(definition.basics().database());
    return kindOf(definition)
        .prepare(
            definition,
            new Preparation(settings, definitions, database, schemas, schema, problems));
  }

  private void installEach(Session session, TargetSchemas schemas) {
    // A process that waits may have its tables in a database that is up, and they are unchecked.
    schemas.all().forEach(schema -> schema.retainDeclared(checkedTablesIn(schema.database())));
    Problems problems = new Problems();
    for (ProcessDefinition definition : freshDefinitions()) {
      String name = definition.basics().database();
      for (ProcessTarget target : definition.targets()) {
        schemas
            .of(name)
            .widen(target.table().name())
            .ifPresent(why -> problems.add(target.place(), why));
      }
      if (name != null && !definition.targets().isEmpty()) {
        database.target(name).receipts().createTable();
      }
    }
    problems.throwIfAny();
    kinds().forEach(kind -> kind.removeUnused(session, definitions));
    fresh().forEach(process -> process.install(session));
    schemas.all().forEach(TargetSchema::create);
    schemas.all().forEach(TargetSchema::remember);
    fresh()
        .forEach(
            process -> ProcessStates.register(session, process.definition(), process.waitsFor()));
    for (PreparedProcess process : fresh()) {
      if (process.definition().basics().database() == null) {
        process.started(session);
      } else {
        startCoordinated(session, process);
      }
    }
    for (PreparedProcess process : all()) {
      if (process instanceof WaitingProcess) {
        ProcessStates.registerIfNew(session, process.definition());
      } else if (isFresh(process.name()) && !database.named().names().isEmpty()) {
        WaitingProcess.noteStarted(session, process.name());
      }
    }
    // Sluice outlives a crash of its database, and would go on without the tables that were lost.
    session.commitDurably();
  }

  private Set<String> checkedTablesIn(@Nullable String name) {
    return definitions.all().stream()
        .filter(it -> !isWaiting(it.name()) && Objects.equals(it.basics().database(), name))
        .flatMap(it -> it.targets().stream())
        .map(it -> it.table().name())
        .collect(Collectors.toSet());
  }

  /** It may write on both sides, and the receipt has to name it. */
  private void startCoordinated(Session others, PreparedProcess process) {
    others.commit();
    try (Session session = database.session()) {
      // Its database may have come back only during this start.
      process.takeUp(session);
      process.started(session);
      session.commit();
    }
  }

  /** Creates the declared tables that are missing, and registers no process. */
  public void createTables() {
    try (Session session = database.session()) {
      Claim claim = database.claimSchema(session);
      try (claim) {
        TargetSchemas schemas = schemasInUse(session);
        all().forEach(process -> process.install(session));
        schemas.all().forEach(TargetSchema::create);
      }
    }
  }

  /** Gives a session empty stand-ins for the declared tables that are missing. */
  TrialTables trialTables(Session session) {
    // Ending a claim rolls its session back, and the stand-ins with it.
    try (Session waiting = database.session()) {
      Claim claim = database.claimSchema(waiting);
      try (claim) {
        return schemasInUse(session).createTrialTables();
      }
    }
  }

  /** The declared tables beside those that the database has now. */
  private TargetSchemas schemas(Session session) {
    return new TargetSchemas(
        session,
        name ->
            definitions.all().stream()
                .filter(it -> Objects.equals(it.basics().database(), name))
                .flatMap(it -> it.targets().stream())
                .map(ProcessTarget::table)
                .toList());
  }

  private TargetSchemas schemasInUse(Session session) {
    TargetSchemas schemas = schemas(session);
    definitions.all().stream()
        .filter(it -> !isWaiting(it.name()))
        .forEach(it -> schemas.of(it.basics().database()));
    return schemas;
  }

  /** Adds a process that has no file, and has turned up only now. */
  public PreparedProcess admit(Kind kind, Located name) {
    ProcessDefinition definition = HomeReader.admit(definitions, name, kind.reader(), settings);
    try (Session session = database.session()) {
      Problems problems = new Problems();
      PreparedProcess process = prepareOne(definition, schemas(session), problems);
      problems.throwIfAny();
      ProcessStates.register(session, process.definition(), process.waitsFor());
      session.commit();
      byName.put(process.name(), process);
      admitted.put(name, kind);
      return process;
    }
  }

  public Collection<Kind> kinds() {
    return kinds.values();
  }

  public Kind kindOf(ProcessDefinition definition) {
    return Objects.requireNonNull(kinds.get(definition.basics().kind()));
  }

  /** The versions of the home's files that are in force. */
  public HomeFiles files() {
    return files;
  }

  public Settings settings() {
    return settings;
  }

  /**
   * How many connections a run keeps. One that pulls its records reads them in a further session.
   */
  public int connectionsOfRun(ProcessDefinition definition) {
    return database.connectionsOfClaimedWork() + (definition.pullsRecords() ? 1 : 0);
  }

  public Database database() {
    return database;
  }

  public Processes definitions() {
    return definitions;
  }

  /** Each after those that it depends on. */
  public List<PreparedProcess> all() {
    return definitions.all().stream().flatMap(it -> find(it.name()).stream()).toList();
  }

  public Optional<PreparedProcess> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }
}
