package io.sluice.internal.run.kind;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Sluice;
import io.sluice.internal.cli.CliHome;
import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@link BookingKind} gets from the core, beyond the contract of the quarantine. */
class SixthKindTest extends OnBothDatabases {
  private static final String HEADER = "id,customer,amount";

  /** A Sluice that knows the kind, and does the work at hand. */
  public static final class Host {
    private Host() {}

    public static void main(String[] arguments) throws Exception {
      Sluice sluice = Sluice.builder().kinds(BookingKind::withAll).pace(Engine.Pace.ONCE).build();
      try (CamelContext context = new DefaultCamelContext()) {
        sluice.install(context);
        context.start();
        sluice.awaitExhausted();
      }
    }
  }

  @BeforeEach
  void declare() {
    home.execute(
        "create table customers (name varchar(100) primary key)",
        "insert into customers values ('Anna')",
        "create table booking (id integer, customer varchar(100), amount integer check (amount > 0))");
    home.process("p", "kind: booking\nfile: p*\ncustomers: customers");
  }

  @Test
  void itTakesFewerThanTwoHundredLines() throws IOException {
    Path source = Path.of("src/test/java", BookingKind.class.getName().replace('.', '/') + ".java");
    assertThat(Files.readAllLines(source).size()).isLessThan(200);
  }

  @Test
  void aKilledRunGoesOnFromItsLastChunk() throws Exception {
    // Only a delivery of more than a megabyte is stored, and commits chunk by chunk.
    String padding = "," + "x".repeat(1000);
    List<String> lines = new ArrayList<>(List.of(HEADER + ",note"));
    for (int id = 1; id <= 1200; id++) {
      lines.add(id + (id % 100 == 0 ? ",Omar,1" : ",Anna,1") + padding);
    }
    home.set("sluice.chunk.rows", "250").deliver("p.csv", lines.toArray(String[]::new));
    Tripwires wires = new Tripwires(home, store);
    wires.arm("booking_601", "booking", "id = 601");
    home.close();
    try (SluiceProcess sluice = new SluiceProcess(home.root(), Host.class)) {
      Waiting.until(() -> !sluice.isAlive() || !wires.tripped().isEmpty());
      assertThat(wires.tripped()).as(sluice.err()).isNotEmpty();
    }
    wires.disarm("booking_601");
    assertThat(home.value("select count(*), max(id) from booking")).isEqualTo("495,499");

    assertThat(work()).containsExactly("p file: 1200 selected, 1188 inserted, 12 held");
    home.execute("insert into customers values ('Omar')");
    home.stop();
    assertThat(work()).containsExactly("p resolver: 12 selected, 12 inserted, 12 released");
    assertThat(home.value("select count(*), count(distinct id) from booking"))
        .isEqualTo("1200,1200");
  }

  @Test
  void anEarlierVersionInAFileDoesNotUndoAFix() throws Exception {
    home.deliver("p.csv", HEADER, "1,Omar,5", "1,Iris,6", "2,Anna,-1");
    work();
    assertThat(home.openErrors()).containsExactly("1,UNKNOWN", "2,REFUSED_BY_DATABASE");
    String id = home.value("select id from sluice_held where status = 'held' and row_key = '1'");
    call(
        "POST",
        "/api/quarantine/fix",
        "{\"ids\": [" + id + "], \"values\": {\"customer\": \"Anna\"}}");
    home.settle();

    home.deliver("p.csv", HEADER, "1,Omar,5", "1,Iris,6", "2,Anna,-1");
    assertThat(home.settle()).containsExactly("p file: 3 selected, 3 skipped");
    assertThat(home.rows("select * from booking")).containsExactly("1,Anna,6");
    assertThat(home.quarantine()).containsExactly("1,superseded", "1,released", "2,held");
  }

  @Test
  void aMalformedLineIsHeldOnceUntilItIsMended() {
    for (int delivery = 0; delivery < 2; delivery++) {
      home.deliver("p.csv", HEADER, "1,Anna,5,000");
      work();
      home.stop();
    }
    assertThat(home.openErrors()).containsExactly("1,MALFORMED_ROW");
    assertThat(home.rows("select * from booking")).isEmpty();

    home.deliver("p.csv", HEADER, "1,Anna,5000");
    work();
    assertThat(home.quarantine()).containsExactly("1,superseded");
    assertThat(home.rows("select * from booking")).containsExactly("1,Anna,5000");
  }

  @Test
  void equalRecordsWithoutAKeyAreHeldAndFixedEachByItself() throws Exception {
    home.deliver("p.csv", HEADER, ",Omar,5", ",Omar,5");
    assertThat(work()).containsExactly("p file: 2 selected, 2 held");
    for (int id = 1; id <= 2; id++) {
      call(
          "POST",
          "/api/quarantine/fix",
          "{\"ids\": [" + id + "], \"values\": {\"customer\": \"Iris\"}}");
    }
    home.settle();

    home.deliver("p.csv", HEADER, ",Omar,5", ",Omar,5");
    assertThat(home.settle()).containsExactly("p file: 2 selected, 2 skipped");
    assertThat(home.rows("select id, status from sluice_held order by id"))
        .containsExactly("1,held", "2,held");
  }

  @Test
  void theConsoleShowsItsRunsAndItsHeldRecords() throws Exception {
    home.deliver("p.csv", HEADER, "1,Anna,5", "2,Omar,6");
    work();

    assertThat(call("GET", "/processes/p", "")).contains("booking", "p.csv");
    assertThat(call("GET", "/errors", "")).contains("UNKNOWN", "a matching row in customers");
    assertThat(call("GET", "/quarantine", "")).contains("2,Omar,6");
    assertThat(call("GET", "/quarantine/1", ""))
        .contains("no customer is called Omar", "value=\"Omar\"");
  }

  @Test
  void theCommandsCheckItsKeysAndItsFiles() {
    home.close();
    CliHome cli = new CliHome(home.root());
    cli.kinds = BookingKind::withAll;
    cli.write("p.csv", HEADER + "\n1,Anna,5\n2,Omar,6\n");
    assertThat(cli.sluice("check", "p.csv").out()).contains("UNKNOWN");
    assertThat(cli.rows("select * from booking")).isEmpty();

    home.process("p", "kind: booking\nfile: p*\ncustomer: customers");
    assertThat(cli.sluice("check").err()).contains("p.yaml:3:1", "\"customers\"");
  }

  private List<String> work() {
    home.set("sluice.console.port", "0").set("sluice.console.token", "token-of-the-test");
    home.start(builder -> builder.kinds(BookingKind::withAll).pace(Engine.Pace.ONCE).console());
    return home.settle();
  }

  private String call(String method, String path, String body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(home.sluice().consoleAddress().orElseThrow().resolve(path))
            .header("Authorization", "Bearer token-of-the-test")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }
}
