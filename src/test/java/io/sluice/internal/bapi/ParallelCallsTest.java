package io.sluice.internal.bapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.internal.standin.StandInSupport;
import io.sluice.standin.SapFault;
import io.sluice.standin.SapStandIn;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelCallsTest extends OnBothDatabases {
  private final List<Integer> posted = new CopyOnWriteArrayList<>();
  private final AtomicInteger open = new AtomicInteger();
  private final AtomicInteger mostOpen = new AtomicInteger();
  private final AtomicInteger requests = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private HttpServer server;

  @AfterEach
  void stopServer() {
    if (server != null) {
      server.stop(0);
    }
    threads.shutdownNow();
  }

  /** A SOAP handler that answers each id with the status that the function gives for it. */
  private String serve(IntUnaryOperator statusOfId) throws IOException {
    server = StandInSupport.bind(0);
    server.setExecutor(threads);
    server.createContext("/", http -> answer(http, statusOfId));
    server.start();
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange http, IntUnaryOperator statusOfId) throws IOException {
    String request = new String(http.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
    if (!request.contains("<ID>")) {
      try (http) {
        http.sendResponseHeaders(404, -1);
      }
      return;
    }
    int id = Integer.parseInt(request.replaceFirst("(?s).*<ID>(\\d+)<.*", "$1"));
    requests.incrementAndGet();
    mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
    int status = statusOfId.applyAsInt(id);
    if (status == 200) {
      posted.add(id);
    }
    open.decrementAndGet();
    String reply =
        "<Envelope xmlns='http://schemas.xmlsoap.org/soap/envelope/'><Body><Z.Response><RETURN><TYPE>%s</TYPE></RETURN></Z.Response></Body></Envelope>"
            .formatted(status == 200 ? "S" : "E");
    try (http) {
      http.sendResponseHeaders(status == 422 ? 200 : status, reply.length());
      http.getResponseBody().write(reply.getBytes(StandardCharsets.UTF_8));
    }
  }

  private void define(String url, boolean inFile, int events) {
    home.process(
        "post",
        """
        kind: bapi
        function: Z
        events: {%s, key: id}
        fields: {ID: id}
        deliver: {%s, connections: 4}
        """
            .formatted(inFile ? "file: \"*.jsonl\"" : "from: things", Bookings.soap(url)));
    List<Integer> ids = idsUpTo(events);
    if (inFile) {
      home.deliver("a.jsonl", ids.stream().map("{\"id\":%d}"::formatted).toArray(String[]::new));
    } else {
      home.trigger("post").execute("create table things (id bigint primary key)");
      ids.forEach(id -> home.execute("insert into things values (" + id + ")"));
    }
  }

  private static List<Integer> idsUpTo(int last) {
    return IntStream.rangeClosed(1, last).boxed().toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEventThatWasNotSentAmongLaterOnesThatWereGoesInTheNextRun(boolean inFile)
      throws IOException {
    AtomicBoolean rejects = new AtomicBoolean(true);
    String url =
        serve(
            id -> {
              if (id >= 2 && id <= 5) {
                Waiting.until(() -> mostOpen.get() == 4);
              }
              return id == 3 && rejects.getAndSet(false) ? 404 : id == 5 ? 422 : 200;
            });
    define(url, inFile, 30);

    assertThat(Bookings.post(home)).singleElement().asString().contains("failed", "HTTP 404");
    assertThat(posted).contains(1, 2, 4).doesNotContain(3);
    home.trigger("post").runOnce();

    assertThat(mostOpen).hasValue(4);
    assertThat(requests).hasValue(31);
    assertThat(posted).hasSize(29).doesNotHaveDuplicates().doesNotContain(5);
    assertThat(home.openErrors()).containsExactly("5,SAP_REFUSED");
    assertThat(home.value("select sum(inserted) from sluice_runs")).isEqualTo("29");
    assertThat(home.value("select count(*) from sluice_calls where status = 'posted'"))
        .isEqualTo("29");
  }

  @Test
  void aWrongPasswordCostsOneLogon() throws IOException {
    define(serve(id -> 401), false, 10);
    assertThat(Bookings.post(home)).singleElement().asString().contains("the logon failed");
    assertThat(requests).hasValue(1);
    assertThat(Bookings.calls(home)).isEmpty();
  }

  @Test
  void aStopWaitsForTheOpenAnswers() throws IOException {
    try (SapStandIn sap = new SapStandIn(0, Set.of())) {
      sap.delay(Duration.ofMillis(40));
      define(sap.url(), true, 60);
      home.start();
      Waiting.until(() -> sap.postings().size() > 3);
      home.stop();
      assertThat(home.rows("select status from sluice_calls"))
          .containsOnly("posted")
          .hasSameSizeAs(sap.postings());

      sap.delay(Duration.ZERO);
      home.runOnce();
      assertThat(sap.postings()).hasSize(60).doesNotHaveDuplicates();
    }
  }

  @Test
  void killsLeaveEachEventPostedOnceOrHeldAsUnknown() throws Exception {
    try (SapStandIn sap = new SapStandIn(0, Set.of())) {
      sap.delay(Duration.ofMillis(20));
      define(sap.url(), store.name().equals("H2"), 200);
      home.close();
      for (int postings : List.of(15, 50)) {
        try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
          Waiting.until(() -> !sluice.isAlive() || sap.postings().size() >= postings);
          sap.fail(SapFault.HANG, 1);
          int before = sap.postings().size();
          Waiting.until(() -> !sluice.isAlive() || sap.postings().size() > before);
        }
        sap.fail(SapFault.NONE, 0);
      }
      sap.delay(Duration.ZERO);
      home.runOnce();

      List<String> inSap = sap.postings().stream().map(it -> it.fields().get("ID")).toList();
      List<String> unknown =
          home.rows("select event_key from sluice_calls where status = 'unknown'");
      List<String> known = home.rows("select event_key from sluice_calls where status = 'posted'");
      assertThat(inSap).doesNotHaveDuplicates().containsAll(known);
      assertThat(unknown).hasSizeBetween(1, 8).doesNotContainAnyElementsOf(known);
      assertThat(known).hasSize(200 - unknown.size());
      assertThat(home.openErrors())
          .containsExactlyInAnyOrderElementsOf(
              unknown.stream().map(key -> key + ",OUTCOME_UNKNOWN").toList());
    }
  }
}
