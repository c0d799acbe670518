package io.sluice.internal.bapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.internal.bapi.metadata.SafeXml;
import io.sluice.internal.bapi.sap.SoapXml;
import io.sluice.internal.cli.CliHome;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.testing.Manual;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.transform.dom.DOMSource;
import javax.xml.validation.SchemaFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.SAXException;

/** Runs and {@code sap check} against a server that has a WSDL in SAP's manner. */
class WsdlPostingTest {
  private static final String PROCESS =
      """
      kind: bapi
      function: /DEMO/POST
      events: {from: events, key: id}
      %s
      deliver: {soap: {url: "%s", client: "100", user: demo, password: %s, commit: function}}
      """;
  private static final String SOUND =
      """
      fields: {COMP_CODE: {const: "1000"}, HEADER.TEXT: note, HEADER.PSTNG_DATE: posted}
      tables: {ITEMS: {number: ITEM_NO, fields: {AMOUNT: amount}}}
      """;

  @TempDir private Path folder;
  private CliHome cli;
  private HttpServer server;
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> posts = new CopyOnWriteArrayList<>();
  private volatile String wsdl = "";
  private volatile int wsdlStatus = 200;
  private volatile int dictionaryStatus = 404;
  private volatile String dictionaryFault = "";
  private volatile boolean deniesGet;
  private volatile String reply =
      "<f:_-DEMO_-POST.Response xmlns:f='urn:f'><RETURN/></f:_-DEMO_-POST.Response>";

  @BeforeEach
  void start() throws IOException {
    wsdl = Files.readString(Path.of("src/test/resources/wsdl/handler.wsdl"));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    cli = new CliHome(folder);
    install(SOUND, "demo");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
      String body = "";
      int status = 415;
      if (!"Basic ZGVtbzpkZW1v".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        status = 401;
      } else if (exchange.getRequestMethod().equals("POST")) {
        String sent = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        boolean asks = sent.contains("RFC_GET_FUNCTION_INTERFACE") || sent.contains("DDIF_");
        if (!sent.contains("RFC_PING") && !asks) {
          posts.add(sent);
        }
        status = asks ? dictionaryStatus : 200;
        String content = asks && status == 200 ? dictionary(sent) : reply;
        if (asks && !dictionaryFault.isEmpty()) {
          status = 500;
          content = "<Fault><faultstring>%s</faultstring></Fault>".formatted(dictionaryFault);
        }
        body = new String(SoapXml.envelope(content), StandardCharsets.UTF_8);
      } else if (deniesGet) {
        status = 401;
      } else if (exchange.getRequestURI().toString().contains("wsdl")) {
        status = wsdlStatus;
        body = wsdl;
      }
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
    }
  }

  private static String dictionary(String request) {
    if (request.contains("<FUNCNAME>/DEMO/POST<")) {
      return SoapXml.function(
          "RFC_GET_FUNCTION_INTERFACE.Response",
          Map.of(
              "PARAMS",
              rows(
                  "PARAMCLASS,PARAMETER,TABNAME,FIELDNAME,EXID",
                  "I,COMP_CODE,BUKRS,,C",
                  "I,TITLE,ZHEAD,TEXT,C",
                  "I,HEADER,ZHEAD,,u",
                  "I,DEEP,ZDEEP,,v",
                  "I,LINES,ZLINES,,h",
                  "T,ITEMS,ZITEM,,u",
                  "T,RETURN,BAPIRET2,,u",
                  "X,FAILED,,,")));
    }
    String names = "FIELDNAME,INTTYPE,LENG,DECIMALS";
    Map<String, Object> described =
        switch (request.replaceFirst("(?s).*<TABNAME>(\\w+)<.*", "$1")) {
          case "BUKRS" -> Map.of("DFIES_WA", rows(names, ",C,000004,000000").get(0));
          case "ZHEAD" -> Map.of("DFIES_TAB", rows(names, "TEXT,C,000008,0", "PSTNG_DATE,D,8,0"));
          case "ZITEM" -> Map.of("DFIES_TAB", rows(names, "ITEM_NO,N,3,0", "AMOUNT,P,13,000002"));
          case "ZDEEP" ->
              Map.of(
                  "DFIES_TAB",
                  rows(
                      names + ",LFIELDNAME",
                      "TEXT,C,8,0,TEXT",
                      "NAME,C,4,0,PARTY-NAME",
                      "TAGS,h,0,0,TAGS"));
          default -> Map.of();
        };
    return SoapXml.function("DDIF_FIELDINFO_GET.Response", described);
  }

  private static List<Map<String, String>> rows(String names, String... rows) {
    String[] fields = names.split(",", -1);
    return Stream.of(rows)
        .map(row -> row.split(",", -1))
        .map(
            row ->
                IntStream.range(0, fields.length)
                    .boxed()
                    .collect(Collectors.toMap(i -> fields[i], i -> row[i])))
        .toList();
  }

  @Test
  void withoutAWsdlTheHandlerIsAskedAndNothingIsSentWhileItIsOutOfReach() {
    createEvents();
    wsdlStatus = 403;
    dictionaryStatus = 503;
    assertThat(run().toString()).contains("nothing is sent", "HTTP 503");

    dictionaryStatus = 200;
    install(SOUND.replace("HEADER.TEXT", "HEADER.TXET"), "demo");
    assertThat(run().toString()).contains("nothing is sent", "Did you mean \"TEXT\"?");
    assertThat(posts).isEmpty();

    install(SOUND.replace("{const: \"1000\"}", "note, TITLE: note"), "demo");
    assertThat(cli.out("sap", "check", "post")).contains("post is ready for SAP");
    run();
    assertThat(posts).singleElement().asString().contains("<TEXT>Fine</TEXT>");
    assertThat(openErrors())
        .containsExactly(
            "BAD_AMOUNT", "BAD_COMP_CODE", "BAD_COMP_CODE", "BAD_HEADER_TEXT", "BAD_TITLE");

    dictionaryStatus = 503;
    assertThat(run().status()).isZero();
    assertThat(posts).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "No RFC authorization for function module RFC_GET_FUNCTION_INTERFACE"})
  void whereTheDescriptionIsDeniedNothingIsSentUntilTheProcessLimitsEachValue(String fault) {
    createEvents();
    wsdlStatus = 403;
    dictionaryStatus = 403;
    dictionaryFault = fault;
    assertThat(run().toString())
        .contains("nothing is sent", "HEADER.TEXT, ITEMS.AMOUNT.", "RFC_GET_FUNCTION_INTERFACE")
        .doesNotContain("PSTNG_DATE", "COMP_CODE");

    String text = SOUND.replace("note", "{value: note, length: 8}");
    install(text.replace("amount", "{value: amount, length: 13}"), "demo");
    assertThat(run().toString()).contains("nothing is sent", "round ITEMS.AMOUNT.");
    assertThat(posts).isEmpty();

    install(text.replace("amount", "{value: amount, type: 'decimal(13,2)'}"), "demo");
    assertThat(run().status()).isZero();
    assertThat(posts).singleElement().asString().contains("<TEXT>Fine</TEXT>");
    assertThat(openErrors()).containsExactly("BAD_AMOUNT", "BAD_HEADER_TEXT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "FU_NOT_FOUND", "Unknown operation RFC_GET_FUNCTION_INTERFACE"})
  void aMockThatKnowsOnlyTheFunctionGetsEveryCall(String fault) {
    createEvents();
    wsdlStatus = 403;
    dictionaryFault = fault;
    assertThat(run().status()).isZero();
    assertThat(posts).hasSize(3);
  }

  @Test
  void aWsdlThatTheProcessNamesIsNeededUnlessItSaysNone() {
    createEvents();
    wsdlStatus = 404;
    install(SOUND, "demo, wsdl: '" + url() + "/my.wsdl'");
    assertThat(run().toString()).contains("nothing is sent", "HTTP 404");
    assertThat(posts).isEmpty();

    dictionaryStatus = 403;
    install(SOUND, "demo, wsdl: none");
    assertThat(run().status()).isZero();
    assertThat(posts).hasSize(3);
  }

  @Test
  void onlyTheDeepPartsOfAFunctionNeedADeclaredLength() {
    createEvents();
    wsdlStatus = 403;
    dictionaryStatus = 200;
    String deep =
        """
        fields: {DEEP.TEXT: note, DEEP.PARTY.NAME: %1$s}
        tables: {ITEMS: {fields: {AMOUNT: amount}}, LINES: {number: POS, fields: {NOTE: %1$s}}}
        """;
    install(deep.formatted("note"), "demo");
    assertThat(run().toString()).contains("nothing is sent", "round DEEP.PARTY.NAME, LINES.NOTE.");
    assertThat(cli.sluice("sap", "check", "post").out()).contains("FAILED", "LINES.NOTE");
    assertThat(posts).isEmpty();

    install(deep.formatted("{value: note, length: 20}"), "demo");
    assertThat(run().status()).isZero();
    assertThat(posts).singleElement().asString().contains("<NAME>Fine</NAME>");
    assertThat(openErrors()).containsExactly("BAD_AMOUNT", "BAD_DEEP_TEXT");
  }

  private String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void install(String mapping, String password) {
    cli.write("config/processes/post.yaml", PROCESS.formatted(mapping, url(), password));
  }

  private void createEvents() {
    cli.out(
        "sql",
        """
        create table events (id int primary key, note varchar(40), posted date, amount numeric(9,3));
        insert into events values (1, 'Much too long', date '2026-01-31', 1), (2, 'Fine', date '2026-01-31', 2.5),
          (3, 'Rounded', date '2026-01-31', 1.005)
        """);
  }

  private CliHome.Result run() {
    return cli.sluice("trigger", "post", "--wait");
  }

  private List<String> openErrors() {
    return cli.rows("select code from sluice_errors where status = 'open' order by code");
  }

  @Test
  void whatSapWouldCutStaysHeldUntilItFitsAlsoWhileTheWsdlIsOutOfReach() {
    createEvents();

    run();
    assertThat(requests).contains("GET /sap/bc/soap/wsdl11?services=%2FDEMO%2FPOST&sap-client=100");
    assertThat(posts).singleElement().asString().contains("<TEXT>Fine</TEXT><PSTNG_DATE>20260131<");
    assertThat(openErrors()).containsExactly("BAD_AMOUNT", "BAD_HEADER_TEXT");

    wsdlStatus = 503;
    run();
    assertThat(posts).hasSize(1);

    wsdlStatus = 200;
    wsdl = wsdl.replace("maxLength value=\"8\"", "maxLength value=\"25\"");
    run();
    assertThat(posts).hasSize(2);
    assertThat(openErrors()).containsExactly("BAD_AMOUNT");
  }

  @Test
  void aWrongPasswordCostsOneLogonAMisspeltFieldStopsPostingAndAClosedWsdlDoesNot() {
    createEvents();
    install(SOUND, "wrong");
    assertThat(run().status()).isEqualTo(1);
    assertThat(requests).hasSize(1);
    CliHome.Result check = cli.sluice("sap", "check", "post");
    assertThat(check.status()).isEqualTo(1);
    assertThat(check.out()).contains("FAILED   logon: the logon failed").doesNotContain("wrong");
    assertThat(requests).hasSize(2);

    install(SOUND.replace("COMP_CODE", "COMPCODE"), "demo");
    assertThat(run().toString()).contains("nothing is sent", "Did you mean \"COMP_CODE\"?");
    assertThat(posts).isEmpty();

    install(SOUND, "demo");
    wsdlStatus = 401;
    assertThat(cli.sluice("sap", "check", "post").out()).contains("FAILED   metadata", "HTTP 401");
    assertThat(run().status()).isZero();
    assertThat(posts).hasSize(3);
  }

  @Test
  void aGatewayThatDeniesEveryGetStopsOnlyTheFirstAttempt() {
    createEvents();
    deniesGet = true;
    assertThat(run().toString()).contains("the next attempt gets through");
    assertThat(run().status()).isZero();
    cli.out("sql", "insert into events values (4, 'Later', date '2026-01-31', 1)");
    assertThat(run().status()).isZero();
    assertThat(posts).hasSize(4);

    cli.write("config/post.wsdl", wsdl);
    cli.write(
        "config/processes/post.yaml",
        PROCESS.formatted(
            SOUND.replace("COMP_CODE", "COMPCODE"), url(), "demo, wsdl: config/post.wsdl"));
    assertThat(cli.sluice("sap", "check", "post").out()).contains("gateway", "FAILED   COMPCODE");
  }

  @Test
  void eachAttemptWithAWrongPasswordCostsOneLogonAndTheRightOneReadsTheWsdlFirst() {
    createEvents();
    install(SOUND, "wrong");
    run();
    run();
    assertThat(requests).hasSize(2);

    install(SOUND, "demo");
    run();
    assertThat(openErrors()).containsExactly("BAD_AMOUNT", "BAD_HEADER_TEXT");
    assertThat(cli.rows("select process from sluice_denied_get")).isEmpty();
  }

  @Test
  void theCheckNamesEachMismatchAndPostsNothing() {
    assertThat(cli.out("sap", "check", "post"))
        .contains("warning  columns", "post is ready for SAP");
    createEvents();
    install(
        """
        fields: {COMP_CODE: {value: note, length: 6}, HEADER.TXET: note, HEADER.TEXT: note, HEADER.PSTNG_DATE: amount}
        tables: {ITEMS: {fields: {AMOUNT: posted, ITEM_NO: {const: A}}}, ITEM: {fields: {A: id}}}
        return: ET_MSG
        document: EV_BELNO
        confirm: {function: Z_FIND, fields: {ID: id}}
        """,
        "demo");

    CliHome.Result result = cli.sluice("sap", "check", "post", "--json");

    assertThat(result.status()).isEqualTo(1);
    assertThat(StrictJson.tree(result.out()).valueStream().skip(2).map(WsdlPostingTest::lineOf))
        .containsExactly(
            "failed COMP_CODE: its length is 6, and SAP's is 4",
            "failed HEADER.TXET: HEADER has no field \"TXET\". Did you mean \"TEXT\"?",
            "warning HEADER.TEXT: the column note has up to 40 characters, and in SAP it is a text of 8 characters. A value that does not fit holds its event.",
            "failed HEADER.PSTNG_DATE: its type is decimal, and in SAP it is a date",
            "failed ITEMS.AMOUNT: its type is date, and in SAP it is decimal(7,2)",
            "failed ITEMS.ITEM_NO: the const \"A\" does not fit SAP's type, which is up to 3 digits",
            "failed ITEM: /DEMO/POST has no parameter \"ITEM\". Did you mean \"ITEMS\"?",
            "failed return: /DEMO/POST.Response has no parameter \"ET_MSG\". Use one of: EV_BELNR, RETURN.",
            "failed document: /DEMO/POST.Response has no parameter \"EV_BELNO\". Did you mean \"EV_BELNR\"?",
            "failed confirm: SAP describes no function Z_FIND");
    assertThat(requests).allMatch(request -> request.startsWith("GET "));
  }

  @Test
  void aConfirmationWithTheCallsOwnFieldsNeedsOnlyThoseOfTheKey() {
    createEvents();
    String finder =
        wsdl.replaceAll("(?s).*?(<message .*)</definitions>.*", "$1")
            .replace("name=\"_-DEMO_-POST", "name=\"Z_FIND")
            .replace("message=\"s0:_-DEMO_-POST", "message=\"s0:Z_FIND")
            .replace("element=\"s0:_-DEMO_-POST\"", "element=\"s0:_-DEMO_-POST.Response\"");
    wsdl = wsdl.replace("</definitions>", finder + "</definitions>");
    install(
        "fields: {COMP_CODE: id, HEADER.TEXT: note}\nconfirm: {function: Z_FIND, found: EV_BELNR}",
        "demo");

    assertThat(cli.sluice("sap", "check", "post").out())
        .contains("FAILED   confirm COMP_CODE")
        .doesNotContain("confirm HEADER");
  }

  private static String lineOf(JsonNode result) {
    return "%s %s: %s"
        .formatted(
            result.get("status").asText(),
            result.get("check").asText(),
            result.get("message").asText());
  }

  @Test
  void theManualsJournalEntryIsValidForItsSchema() throws IOException, SAXException {
    wsdlStatus = 404;
    byte[] schema = Files.readAllBytes(Path.of("src/test/resources/wsdl/journal-entry.wsdl"));
    cli.write("config/journal-entry.wsdl", new String(schema, StandardCharsets.UTF_8));
    cli.environment.put("SAP_PASSWORD", "demo");
    cli.write(
        "config/processes/post.yaml",
        Manual.yaml("sap.md", "JournalEntryBulkCreateRequest")
            .replace("https://my.example.com", url())
            .replace("POSTER", "demo"));
    cli.out(
        "sql",
        """
        create table entries (id varchar(9) primary key, company varchar(4), posted date, currency varchar(3));
        create table lines (id varchar(9), line int, account varchar(10), amount numeric(9,2), cost_center varchar(10));
        insert into entries values ('E1', '1010', date '2026-01-31', 'EUR');
        insert into lines values ('E1', 2, '11001000', -9.5, null), ('E1', 1, '63001000', 9.5, 'A&B')
        """);
    reply =
        """
        <n0:JournalEntryBulkCreateConfirmation xmlns:n0="http://sap.com/xi/SAPSCORE/SFIN"><JournalEntryCreateConfirmation>
        <JournalEntryCreateConfirmation><AccountingDocument>0100000042</AccountingDocument></JournalEntryCreateConfirmation>
        <Log><Item><SeverityCode>1</SeverityCode><Note>Posted</Note></Item></Log>
        </JournalEntryCreateConfirmation></n0:JournalEntryBulkCreateConfirmation>
        """;

    assertThat(cli.out("sap", "check", "post")).endsWith("post is ready for SAP.\n");
    assertThat(run().status()).isZero();

    assertThat(cli.rows("select status, document from sluice_calls"))
        .containsExactly("posted,0100000042");
    assertThat(posts.get(0))
        .contains(
            "<PostingDate>2026-01-31</PostingDate><Item><ReferenceDocumentItem>1</ReferenceDocumentItem><GLAccount>63001000</GLAccount>"
                + "<AmountInTransactionCurrency currencyCode=\"EUR\">9.50</AmountInTransactionCurrency>"
                + "<AccountAssignment><CostCenter>A&amp;B</CostCenter></AccountAssignment></Item><Item>");
    SchemaFactory.newDefaultInstance()
        .newSchema(
            new DOMSource(SafeXml.parse(schema, 99).getElementsByTagNameNS("*", "schema").item(0)))
        .newValidator()
        .validate(new DOMSource(SoapXml.bodyOf(posts.get(0).getBytes(StandardCharsets.UTF_8), 99)));
  }
}
