package io.sluice.internal.sync;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Sluice;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.internal.run.engine.Engine;
import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoDatabase;
import io.sluice.standin.DominoRequest;
import io.sluice.standin.DominoStandIn;
import io.sluice.testing.DominoDescription;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.Store;
import io.sluice.testing.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * The process {@code catalog} against the stand-in. Every request must fit the OpenAPI description.
 */
abstract class WithCatalog extends OnBothDatabases {
  static final Instant MORNING = Instant.parse("2026-03-01T08:00:00Z");
  static final String PUBLISHED = "select: \"Status = 'published'\"\n";
  static final String ONE_WAY =
      """
      columns:
        no: {item: ArticleNo, type: text}
        title: {item: Title, type: text}
      """;
  static final String TWO_WAY =
      """
      columns:
        no: {item: ArticleNo, type: text}
        title: {item: Title, type: text, owner: both}
        stock: {item: Stock, type: integer, owner: sql}
        note: {item: Note, type: text, owner: both}
      """;
  static final String PRICES =
      """
      children:
        price:
          columns: {region: {item: Region, type: text}, amount: {item: Price, type: "decimal(18,2)"}}
      """;
  static final String NOTHING = "0 selected";

  DominoStandIn domino;
  DominoDatabase catalog;
  private String process = "catalog";
  private boolean running;

  @BeforeEach
  void startDomino() throws IOException {
    domino = new DominoStandIn(0);
    domino.clock().freeze(MORNING);
    catalog = domino.database("catalog");
  }

  @AfterEach
  void checkRequests() {
    try (DominoStandIn closing = domino) {
      requests(closing);
    }
  }

  private static List<DominoRequest> requests(DominoStandIn domino) {
    List<DominoRequest> requests = domino.requests();
    domino.forgetRequests();
    requests.stream()
        .distinct()
        // The description is older than the first, and does not cover the second.
        .filter(it -> it.call() != DominoCall.QUERY_FORMULA && it.call() != DominoCall.TOKEN)
        .forEach(
            request ->
                DominoDescription.checkRequest(request.method(), request.uri(), request.body()));
    return requests;
  }

  /** The calls since last asked. */
  List<DominoCall> calls() {
    return requests(domino).stream().map(DominoRequest::call).toList();
  }

  void define(String... keys) {
    defineAs("catalog", keys);
  }

  void defineAs(String name, String... keys) {
    restart();
    process = name;
    home.process(
        name,
        """
        kind: sync
        domino: {url: "%s", scope: catalog, user: demo, password: demo, timeout: 20s}
        form: Product
        table: item
        """
                .formatted(domino.url())
            + String.join("\n", keys));
  }

  /** The further database that {@code -Dtarget} names, or else one that goes with the store. */
  Target target() {
    String chosen = System.getProperty("target");
    return chosen != null
        ? Target.valueOf(chosen)
        : store == Store.H2 ? Target.MARIADB : Target.POSTGRES;
  }

  void restart() {
    home.stop();
    running = false;
  }

  /** Triggers the process, and returns the outcome of each run that follows. */
  List<String> sync() {
    return sync(false, false);
  }

  List<String> syncFully() {
    return sync(true, false);
  }

  List<String> syncByForce() {
    return sync(false, true);
  }

  private List<String> sync(boolean full, boolean force) {
    trigger(full, force);
    return settle();
  }

  void trigger(boolean full, boolean force) {
    new ManualTrigger(home.settings(), Sluice.kinds(), process)
        .trigger(home.database(), full, force, "ada", MORNING);
  }

  /** A run that has failed is tried again only after a start, as with {@code run --once}. */
  List<String> settle() {
    if (!running) {
      home.start(builder -> builder.pace(Engine.Pace.ONCE));
      running = true;
    }
    List<String> runs =
        home.settle().stream()
            .map(run -> run.replaceFirst("^" + process + " manual: ", ""))
            .toList();
    if (runs.stream().anyMatch(run -> run.contains("failed"))) {
      restart();
    }
    return runs;
  }

  /** Syncs, and then leaves the overlap behind, so that the next run sees only what is new. */
  void syncAndRest() {
    domino.clock().advance(Duration.ofHours(1));
    assertThat(sync()).noneMatch(run -> run.contains("failed"));
    calls();
  }

  /** Syncs one product both ways, and returns its UNID. */
  String synced(String... keys) {
    define(TWO_WAY, "key: [no]", String.join("\n", keys));
    String unid = product("A", "Stock", 5);
    syncAndRest();
    return unid;
  }

  String product(String number, Object... items) {
    Map<String, Object> all =
        new HashMap<>(
            Map.of("ArticleNo", number, "Title", "title " + number, "Status", "published"));
    all.putAll(items(items));
    return catalog.create("Product", all);
  }

  List<String> products(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> product("A" + n, "Price", List.of(n, 2)))
        .toList();
  }

  void edit(String unid, Object... items) {
    catalog.edit(unid, items(items));
  }

  static Map<String, Object> items(Object... namesAndValues) {
    Map<String, Object> items = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      items.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return items;
  }

  /** Some items of a document, as {@link #rows} shows columns. */
  String itemsOf(String unid, String... names) {
    return Stream.of(names)
        .map(name -> catalog.document(unid).items().path(name).asText(""))
        .collect(joining(","));
  }

  List<String> rows(String columns) {
    return home.rows("select " + columns + " from item order by no");
  }

  List<Path> markFiles() throws IOException {
    try (Stream<Path> files = Files.list(home.settings().home().syncMarks())) {
      return files.toList();
    }
  }

  void deleteMarkFiles() throws IOException {
    for (Path file : markFiles()) {
      Files.delete(file);
    }
  }

  RecordActions operator() {
    return new RecordActions(home.settings(), home.database(), "ada", Clock.systemUTC());
  }

  long heldId() {
    return Long.parseLong(home.value("select id from sluice_held where status = 'held'"));
  }

  RecordSelection held() {
    return new RecordSelection(List.of(heldId()), RecordFilter.NONE, null);
  }

  /** What has come of the latest decision about a conflict. */
  String decisionOutcome() {
    return new SyncConflicts(home.settings(), home.database()).decisions(null, 1).get(0).outcome();
  }
}
