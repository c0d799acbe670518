package io.sluice;

import io.micrometer.core.instrument.MeterRegistry;
import io.sluice.internal.bapi.BapiKind;
import io.sluice.internal.component.SluiceComponent;
import io.sluice.internal.console.Console;
import io.sluice.internal.guard.RouteKind;
import io.sluice.internal.load.LoadKind;
import io.sluice.internal.operate.host.HostAccess;
import io.sluice.internal.operate.host.HostOperator;
import io.sluice.internal.operate.monitor.HostMeters;
import io.sluice.internal.operate.monitor.SluiceHealthCheck;
import io.sluice.internal.operate.status.HealthReport;
import io.sluice.internal.packaging.PackageKind;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.process.reader.HomeFiles;
import io.sluice.internal.process.reader.PendingChanges;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.process.settings.SettingKeys;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.camel.Templates;
import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.run.engine.FirstLargeFile;
import io.sluice.internal.run.engine.GivenFile;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.RequestRunner;
import io.sluice.internal.run.host.PersistenceUnits;
import io.sluice.internal.run.kind.HomeDefinitions;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.reload.Reloader;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.version.CamelVersion;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.DefaultDatabase;
import io.sluice.internal.store.NamedDatabases;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.schema.SchemaChoice;
import io.sluice.internal.sync.SyncKind;
import io.sluice.internal.watch.BackgroundTasks;
import io.sluice.operator.Operator;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.PropertiesComponent;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;

/** The processes of one home, to be run in a Camel context. The one place that wires the parts. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know the standard tag "hidden".
public final class Sluice {
  private static final String HOME = "sluice.home";

  private final Engine.Pace pace;
  private final Clock clock;
  private final RunListener listener;
  private final CompletableFuture<PreparedProcesses> prepared;
  private final boolean withConsole;
  private final Supplier<List<Kind>> freshKinds;
  private final @Nullable PlatformTransactionManager transactionManager;
  private final @Nullable MeterRegistry meters;
  private final HostAccess access = new HostAccess();
  private volatile @Nullable Engine engine;
  private @Nullable Console console;

  private Sluice(Builder builder, Settings settings) {
    pace = builder.pace;
    clock = builder.clock;
    listener = builder.listener;
    DataSource dataSource = builder.dataSource;
    NamedDatabases named =
        builder.databases != null ? builder.databases : namedDatabasesOf(settings);
    transactionManager = builder.transactionManager;
    Optional.ofNullable(transactionManager)
        .flatMap(PersistenceUnits::dataSourceOf)
        .filter(it -> !it.equals(dataSource))
        .ifPresent(named::addHost);
    meters = builder.meters;
    withConsole = builder.console;
    boolean homeRoutes = builder.homeRoutes;
    List<String> guarded = List.copyOf(builder.guarded);
    Supplier<List<Kind>> given = builder.kinds;
    freshKinds =
        given != null
            ? given
            : () -> homeRoutes ? kinds() : kinds(RouteKind.ofHost(guarded), false);
    List<Kind> kinds = freshKinds.get();
    List<GivenFile> files = builder.files;
    // Reading the home, opening the database and starting Camel go side by side.
    CompletableFuture<HomeDefinitions> home =
        CompletableFuture.supplyAsync(
            () -> read(settings, kinds, files), task -> new Thread(task, "sluice-home").start());
    prepared =
        CompletableFuture.supplyAsync(
            () -> prepare(settings, dataSource, named, home),
            task -> new Thread(task, "sluice-start").start());
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Every kind of process that this version runs.
   *
   * @hidden internal
   */
  public static List<Kind> kinds() {
    return kinds(RouteKind.ofHome(), true);
  }

  private static List<Kind> kinds(RouteKind routes, boolean standalone) {
    return List.of(
        new LoadKind(), routes, new BapiKind(), new PackageKind(standalone), new SyncKind());
  }

  /**
   * The configured database, or else H2 in the home.
   *
   * @hidden internal
   */
  public static DatabaseAddress addressOf(Settings settings) {
    return settings.database().orElseGet(() -> DefaultDatabase.h2In(settings.home().database()));
  }

  /**
   * The databases of {@code sluice.databases}.
   *
   * @hidden internal
   */
  public static NamedDatabases namedDatabasesOf(Settings settings) {
    return new NamedDatabases(settings.databases(), settings.home().lib());
  }

  /**
   * Where the configured database is to have Sluice's own tables.
   *
   * @hidden internal
   */
  public static SchemaChoice schemaOf(Settings settings) {
    return schemaOf(settings, settings.database().isEmpty());
  }

  /** A database in the home moves with it, so the folder's path would not do as its name. */
  private static SchemaChoice schemaOf(Settings settings, boolean isInHome) {
    return new SchemaChoice(
        settings.get(SettingKeys.DATABASE_SCHEMA).orElse(null),
        isInHome ? "." : settings.home().root().toString());
  }

  private HomeDefinitions read(Settings settings, List<Kind> kinds, List<GivenFile> files) {
    HomeFiles chosen =
        pace == Engine.Pace.ON_REQUEST
            ? PendingChanges.filesInForce(settings.home())
            : HomeFiles.onDisk(settings.home());
    HomeDefinitions home = HomeDefinitions.read(settings, chosen, kinds);
    if (pace == Engine.Pace.ON_REQUEST) {
      FirstLargeFile.announce(home, files);
    } else {
      FirstLargeFile.announceFromInbox(home);
    }
    return home;
  }

  private static PreparedProcesses prepare(
      Settings settings,
      @Nullable DataSource dataSource,
      NamedDatabases named,
      CompletableFuture<HomeDefinitions> home) {
    try {
      return openAndInstall(settings, dataSource, named, home);
    } catch (RuntimeException e) {
      var unused = home.thenAccept(it -> it.kinds().forEach(Kind::expectNothing));
      throw e;
    }
  }

  private static PreparedProcesses openAndInstall(
      Settings settings,
      @Nullable DataSource dataSource,
      NamedDatabases named,
      CompletableFuture<HomeDefinitions> home) {
    Database database =
        dataSource == null
            ? Database.open(addressOf(settings), schemaOf(settings), named)
            : Database.of(dataSource, schemaOf(settings, false), named);
    try {
      return PreparedProcesses.install(home.join(), database);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /**
   * Adds Sluice's routes to a context, with which it then starts and stops. In a context that has
   * started, the routes that are to be guarded are stopped and built anew.
   *
   * @throws io.sluice.process.ConfigurationException with every mistake in the process files, or
   *     with the version of a Camel that Sluice cannot run on
   * @throws io.sluice.store.StoreException if the database cannot be reached
   */
  public synchronized void install(CamelContext context) {
    if (engine != null) {
      throw new IllegalStateException("Sluice has been installed already");
    }
    requireFittingCamel(context);
    // The first YAML routes take long to read, and need no database.
    Templates.load(context, "inbox", "inbox");
    Templates.load(context, "resolver", "resolve");
    PreparedProcesses processes = awaitPrepared();
    Console opened = withConsole ? openConsole(processes) : null;
    try {
      Installation installation = addEngine(context, processes);
      if (opened != null) {
        opened.attach(installation, freshKinds);
      }
    } catch (RuntimeException e) {
      if (opened != null) {
        opened.stop();
      }
      throw e;
    }
    console = opened;
  }

  private void requireFittingCamel(CamelContext context) {
    try {
      CamelVersion.require(context.getVersion(), Sluice.class.getClassLoader());
    } catch (RuntimeException e) {
      var unused = prepared.thenAccept(it -> it.database().close());
      throw e;
    }
  }

  /**
   * What an operator can do. It may be asked for before Sluice is installed, and is cheap to make.
   *
   * @param actor who acts, for the audit and the records' history
   */
  public Operator operator(String actor) {
    return new HostOperator(access, actor);
  }

  /** Where the console listens, if there is one and it has its own server. */
  public synchronized Optional<URI> consoleAddress() {
    return Optional.ofNullable(console).flatMap(Console::address);
  }

  /**
   * Whether it can work.
   *
   * @hidden internal
   */
  public HealthReport health() {
    Engine running = engine;
    return running == null ? HealthReport.NOT_RUNNING : HealthReport.of(running.installation());
  }

  private static Console openConsole(PreparedProcesses processes) {
    try {
      return new Console(processes.settings());
    } catch (RuntimeException e) {
      processes.database().close();
      throw e;
    }
  }

  private Installation addEngine(CamelContext context, PreparedProcesses processes) {
    PropertiesComponent placeholders = context.getPropertiesComponent();
    if (placeholders.resolveProperty(HOME).isEmpty()) {
      placeholders.addInitialProperty(HOME, processes.settings().home().root().toString());
    }
    if (transactionManager != null) {
      PersistenceUnits.nameManager(context, transactionManager);
    }
    DataSource source = processes.database().dataSource();
    PersistenceUnits.on(source, context).requireWorking(source);
    if (commitsApartFromSenders(processes) && PersistenceUnits.hasManager(context)) {
      processes.database().gate().keepStandby();
    }
    Engine installed = new Engine(context, processes, pace, clock, listener);
    engine = installed;
    SluiceComponent.of(context).attach(installed.installation());
    access.attach(installed);
    BackgroundTasks.attach(installed.installation());
    installed.runWithContext();
    Reloader.attach(installed);
    if (pace == Engine.Pace.STEADY) {
      SluiceHealthCheck.attach(installed.installation());
    }
    if (meters != null) {
      HostMeters.attach(installed.installation(), meters);
    }
    return installed.installation();
  }

  /** Whether a message may need a second connection while its sender's transaction has one. */
  private static boolean commitsApartFromSenders(PreparedProcesses processes) {
    return !processes.database().named().names().isEmpty()
        || processes.definitions().all().stream().anyMatch(PackageDefinition.class::isInstance);
  }

  private PreparedProcesses awaitPrepared() {
    try {
      return prepared.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /**
   * Waits until inbox, triggers and releases are exhausted.
   *
   * @return why the inbox could not be read, if it could not
   * @hidden internal
   */
  public Optional<String> awaitExhausted() throws InterruptedException {
    return installed().awaitExhausted();
  }

  /**
   * Does one request of a command, and what follows from it.
   *
   * @hidden internal
   */
  public <T> T serve(Function<RequestRunner, T> request) throws InterruptedException {
    return installed().serve(request);
  }

  private Engine installed() {
    if (engine == null) {
      throw new IllegalStateException("Sluice has not been installed");
    }
    return engine;
  }

  /** Collects what a {@link Sluice} is made of. */
  public static final class Builder {
    private final List<String> guarded = new ArrayList<>();
    private List<GivenFile> files = List.of();
    private boolean homeRoutes;
    private boolean console;
    private Path home = Path.of("");
    private @Nullable Settings settings;
    private @Nullable DataSource dataSource;
    private @Nullable PlatformTransactionManager transactionManager;
    private @Nullable MeterRegistry meters;
    private @Nullable NamedDatabases databases;
    private @Nullable Supplier<List<Kind>> kinds;
    private Engine.Pace pace = Engine.Pace.STEADY;
    private Clock clock = Clock.systemUTC();
    private RunListener listener = new RunListener() {};

    private Builder() {}

    /** The folder with {@code config} and {@code data}; by default the current one. */
    public Builder home(Path folder) {
      home = folder;
      return this;
    }

    /**
     * Settings that have been read already, and the home that they are of.
     *
     * @hidden internal
     */
    public Builder settings(Settings read) {
      settings = read;
      return this;
    }

    /** In place of {@code sluice.database.url}. Its owner closes it. */
    public Builder dataSource(DataSource source) {
      // Such a proxy would hand out, and have Sluice commit, the connection of the host's
      // transaction.
      dataSource =
          source instanceof TransactionAwareDataSourceProxy proxy
              ? proxy.getTargetDataSource()
              : source;
      return this;
    }

    /**
     * The host's transaction manager for the data source. By default it is looked for in Camel's
     * registry.
     */
    public Builder transactionManager(PlatformTransactionManager manager) {
      transactionManager = manager;
      return this;
    }

    /**
     * The further databases, in place of those of the settings.
     *
     * @hidden internal
     */
    public Builder databases(NamedDatabases chosen) {
      databases = chosen;
      return this;
    }

    /** Guards the host's routes with these ids, in which a final {@code *} stands for any rest. */
    public Builder guard(String... patterns) {
      guarded.addAll(List.of(patterns));
      return this;
    }

    /** Loads the routes in the home's folder and guards every route, as {@code sluice run} does. */
    public Builder homeRoutes() {
      homeRoutes = true;
      return this;
    }

    /** Gets Sluice's meters while the context runs. By default no registry does. */
    public Builder meterRegistry(MeterRegistry registry) {
      meters = registry;
      return this;
    }

    /** Serves the console and the JSON API, as the settings {@code sluice.console.*} say. */
    public Builder console() {
      console = true;
      return this;
    }

    /**
     * Whether it works until it is stopped, or until nothing is left.
     *
     * @hidden internal
     */
    public Builder pace(Engine.Pace chosen) {
      pace = chosen;
      return this;
    }

    /**
     * The kinds of process, in place of {@link Sluice#kinds()}. Each call has to make new ones.
     *
     * @hidden internal
     */
    public Builder kinds(Supplier<List<Kind>> chosen) {
      kinds = chosen;
      return this;
    }

    /**
     * The files that its one request is going to load.
     *
     * @hidden internal
     */
    public Builder expecting(List<GivenFile> given) {
      files = List.copyOf(given);
      return this;
    }

    /** For the times that Sluice stores, and for its schedules. */
    public Builder clock(Clock chosen) {
      clock = chosen;
      return this;
    }

    /**
     * Who is told of runs and their progress.
     *
     * @hidden internal
     */
    public Builder listener(RunListener chosen) {
      listener = chosen;
      return this;
    }

    /** Reads the settings, and begins to open the database and to create the tables. */
    public Sluice build() {
      return new Sluice(
          this,
          settings != null
              ? settings
              : Settings.read(new Home(home.toAbsolutePath()), System.getenv()));
    }
  }
}
