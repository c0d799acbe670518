package io.sluice.standin;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.internal.bapi.sap.SoapXml;
import io.sluice.internal.format.Limits;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.standin.SapService;
import io.sluice.internal.standin.SapWsdl;
import io.sluice.internal.standin.StandInSupport;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/**
 * A simulator of SAP's generic SOAP handler and web services on loopback. It starts empty, takes
 * any function and client, and has user and password {@code demo}. Thread-safe.
 */
public final class SapStandIn implements Closeable {
  private static final String HANDLER = "/sap/bc/soap/rfc";
  private static final String SERVICES = "/sap/bc/srt/";
  private static final String WSDL_PREFIX = "^/sap/bc/srt/wsdl/\\w+/bndg_url";
  private static final Pattern SESSION = Pattern.compile("sap-contextid=(\\w+)");
  private static final String LOGON =
      "Basic " + Base64.getEncoder().encodeToString("demo:demo".getBytes(StandardCharsets.UTF_8));
  private static final int MOST_BYTES = 32 << 20;
  private static final String XML = "text/xml";
  private static final String HTML = "text/html";
  private static final String TEXT = "text/plain";

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final SapFunctions functions;
  private final Map<String, SapService> services = new ConcurrentHashMap<>();
  private SapFault fault = SapFault.NONE;
  private int times;
  private boolean sparesGets;
  private volatile Duration delay = Duration.ZERO;
  private CountDownLatch switched = new CountDownLatch(1);

  /**
   * Starts listening.
   *
   * @param port 0 for any free one
   * @param committing the functions named {@code BAPI_…} that commit themselves, as all others do
   */
  public SapStandIn(int port, Set<String> committing) throws IOException {
    functions = new SapFunctions(committing);
    server = StandInSupport.bind(port);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return url(HANDLER);
  }

  public String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  /** Gives a path under {@code /sap/bc/srt/} a WSDL, and only the operations in it. */
  public void declare(String path, SapService service) {
    services.put(path, service);
  }

  /** How many sessions the web services have opened. */
  public int sessions() {
    return functions.sessions();
  }

  /** What has been committed, oldest first. */
  public List<SapCall> postings() {
    return functions.postings();
  }

  /** Makes so many requests fail, and drops those that hang. */
  public synchronized void fail(SapFault chosen, int requests) {
    fault = chosen;
    times = requests;
    sparesGets = requests == 1 && chosen != SapFault.LOGON;
    switched.countDown();
    switched = new CountDownLatch(1);
  }

  /** Makes each call take that long, of which half passes before its posting. */
  public void delay(Duration forEachCall) {
    delay = forEachCall;
  }

  private void pause() {
    try {
      TimeUnit.NANOSECONDS.sleep(delay.toNanos() / 2);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized SapFault faultFor(boolean posting, boolean commit) {
    if (times == 0 || !((fault.affectsCommits() ? commit : posting) || fault.affectsReads())) {
      return SapFault.NONE;
    }
    times--;
    return fault;
  }

  /** A single fault is meant for a call, and not for the requests for a WSDL that precede it. */
  private synchronized SapFault faultForGet() {
    return sparesGets ? SapFault.NONE : faultFor(false, false);
  }

  private synchronized CountDownLatch nextSwitch() {
    return switched;
  }

  private void serve(HttpExchange http) throws IOException {
    byte[] body = http.getRequestBody().readNBytes(MOST_BYTES + 1);
    String request =
        http.getRequestMethod() + " " + http.getRequestURI().getPath().replaceFirst("/$", "");
    if (!LOGON.equals(http.getRequestHeaders().getFirst("Authorization"))) {
      refuseLogon(http);
    } else if (body.length > MOST_BYTES) {
      send(http, 413, TEXT, "The request is larger than 32 MB.\n");
    } else if (request.equals("POST " + HANDLER)) {
      call(http, body);
    } else if (request.startsWith("POST " + SERVICES)) {
      callService(http, body);
    } else if (request.startsWith("GET " + SERVICES)) {
      describe(http);
    } else if (request.equals("GET /postings")) {
      send(http, 200, "application/json", new ObjectMapper().writeValueAsString(postings()) + "\n");
    } else if (request.equals("POST /fault")) {
      switchFault(http);
    } else {
      send(
          http,
          request.endsWith(HANDLER) ? 405 : 404,
          TEXT,
          "There are POST "
              + HANDLER
              + ", POST "
              + SERVICES
              + "…, GET /postings and POST /fault.\n");
    }
  }

  private void switchFault(HttpExchange http) throws IOException {
    Matcher query =
        Pattern.compile("name=([\\w-]+)(?:&times=(\\d{1,9}))?")
            .matcher(Objects.toString(http.getRequestURI().getQuery(), ""));
    try {
      if (!query.matches()) {
        throw new RefusedException("Ask for /fault?name=FAULT or /fault?name=FAULT&times=N.");
      }
      fail(
          SapFault.named(query.group(1)),
          query.group(2) == null ? Integer.MAX_VALUE : Integer.parseInt(query.group(2)));
      send(http, 200, TEXT, "The fault is now " + query.group(1) + ".\n");
    } catch (RefusedException e) {
      send(http, 400, TEXT, e.getMessage() + "\n");
    }
  }

  private void call(HttpExchange http, byte[] body) throws IOException {
    SapCall call;
    try {
      call = read(body);
    } catch (IOException e) {
      sendFault(
          http,
          "Client",
          "Error",
          Map.of("message", "The request cannot be read: " + e.getMessage()));
      return;
    }
    if (call.function().equals("RFC_GET_FUNCTION_INTERFACE")) {
      // It accepts any fields, and so has none to tell of. Its faults are meant for calls.
      sendFault(http, "Client", call.function() + ".Exception", Map.of("Name", "FU_NOT_FOUND"));
    } else {
      run(http, call, null, "");
    }
  }

  private void describe(HttpExchange http) throws IOException {
    String asked = http.getRequestURI().getPath();
    String path = asked.replaceFirst(WSDL_PREFIX, "");
    String query = Objects.toString(http.getRequestURI().getQuery(), "");
    SapService service = services.get(path);
    SapFault applied = faultForGet();
    if (applied != SapFault.NONE) {
      answerAsHttp(http, applied);
    } else if (service != null && (!path.equals(asked) || query.matches("(?i)(.*&)?wsdl\\b.*"))) {
      send(http, 200, XML, new SapWsdl(service).text(url(path)));
    } else {
      send(http, 404, TEXT, "There is no such WSDL.\n");
    }
  }

  private void callService(HttpExchange http, byte[] body) throws IOException {
    Element operation;
    try {
      operation = SoapXml.bodyOf(body, Limits.DEFAULT.depth());
    } catch (IOException e) {
      sendFault(http, "Client", "The request cannot be read", "");
      return;
    }
    String namespace = operation.getNamespaceURI();
    SapService service =
        services.getOrDefault(
            http.getRequestURI().getPath(),
            new SapService(SapService.MC_STYLE.equals(namespace), true, Map.of()));
    Optional<SapCall> call =
        service
            .functionOf(SoapXml.nameOf(operation))
            .filter(function -> service.namespace().equals(namespace))
            .map(function -> SapCall.of(function, operation, service::abapName));
    if (call.isEmpty()) {
      sendFault(http, "Server", "Operation " + operation.getLocalName() + " not supported", "");
    } else if (!call.get()
        .allValues((path, it) -> service.accepts(call.get().function(), path, it))) {
      sendFault(http, "Server", "Web service processing error", "");
    } else {
      run(http, call.get(), service, sessionOf(http, service));
    }
  }

  /** A session has to be named by its cookie in each request. */
  private String sessionOf(HttpExchange http, SapService service) {
    http.getResponseHeaders().add("Set-Cookie", "sap-usercontext=sap-client=100; path=/");
    if (!service.stateful()) {
      return "";
    }
    Matcher cookie =
        SESSION.matcher(Objects.toString(http.getRequestHeaders().getFirst("Cookie"), ""));
    String named = cookie.find() ? cookie.group(1) : "";
    String session = functions.session(named);
    if (!session.equals(named)) {
      http.getResponseHeaders()
          .add("Set-Cookie", "sap-contextid=" + session + "; path=" + SERVICES);
    }
    return session;
  }

  private void run(HttpExchange http, SapCall call, @Nullable SapService service, String session)
      throws IOException {
    CountDownLatch released = nextSwitch();
    SapFault applied =
        faultFor(SapFunctions.posts(call), call.function().equals(SapService.COMMIT));
    pause();
    Map<String, Object> answer = functions.run(call, applied, service, session);
    pause();
    switch (applied) {
      case LOGON, INACTIVE, GATEWAY, DROP, DROP_COMMIT, LOSE -> answerAsHttp(http, applied);
      case HANG -> hang(http, released);
      default -> {
        if (service == null) {
          answerAsHandler(http, call, applied, answer);
        } else {
          answerAsService(http, service, service.operationOf(call.function()), applied, answer);
        }
      }
    }
  }

  private static void answerAsHttp(HttpExchange http, SapFault applied) throws IOException {
    switch (applied) {
      case LOGON -> refuseLogon(http);
      case INACTIVE ->
          send(http, 403, HTML, "<html><body><h1>Service cannot be reached</h1></body></html>");
      case GATEWAY -> send(http, 504, HTML, "<html><body><h1>Gateway Time-out</h1></body></html>");
      default -> http.close();
    }
  }

  /** The first two faults are worded as in the tests of SAP's Cloud SDK. */
  private static void answerAsService(
      HttpExchange http,
      SapService service,
      String operation,
      SapFault applied,
      Map<String, Object> answer)
      throws IOException {
    String namespace = service.namespace();
    switch (applied) {
      case EXCEPTION ->
          sendFault(
              http,
              "Client",
              "PostingFailed",
              SoapXml.function(
                  namespace, operation + ".Exception", Map.of("Name", "PostingFailed")));
      case UNAUTHORIZED ->
          sendFault(
              http,
              "Server",
              "Authorization missing for service \"%s\", operation \"%s\""
                  .formatted(namespace, operation),
              "");
      case DUMP -> sendFault(http, "Server", "Web service processing error", "");
      default -> {
        String reply = SoapXml.function(namespace, operation + "Response", service.styled(answer));
        send(http, 200, XML, SoapXml.envelope(reply));
      }
    }
  }

  private static void answerAsHandler(
      HttpExchange http, SapCall call, SapFault applied, Map<String, Object> answer)
      throws IOException {
    switch (applied) {
      case EXCEPTION ->
          sendFault(
              http,
              "Client",
              call.function() + ".Exception",
              Map.of("Name", "POSTING_FAILED", "Text", "Posting is not possible"));
      case DUMP ->
          sendFault(
              http, "Server", "Error", Map.of("message", "Runtime error COMPUTE_BCD_OVERFLOW"));
      case UNAUTHORIZED ->
          sendFault(
              http,
              "Client",
              "Error",
              Map.of(
                  "type",
                  "RFC_NO_AUTHORITY",
                  "message",
                  "No RFC authorization for function module " + call.function() + "."));
      default ->
          send(
              http,
              200,
              XML,
              SoapXml.envelope(SoapXml.function(call.function() + ".Response", answer)));
    }
  }

  private static SapCall read(byte[] body) throws IOException {
    Element function = SoapXml.bodyOf(body, Limits.DEFAULT.depth());
    if (!SoapXml.FUNCTIONS.equals(function.getNamespaceURI())) {
      throw new IOException("the function is not in the namespace " + SoapXml.FUNCTIONS);
    }
    return SapCall.of(SoapXml.nameOf(function), function, name -> name);
  }

  private static void hang(HttpExchange http, CountDownLatch released) {
    try (http) {
      released.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void refuseLogon(HttpExchange http) throws IOException {
    http.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"SAP stand-in\"");
    send(http, 401, HTML, "<html><body><h1>Logon failed</h1><br></body></html>");
  }

  private static void sendFault(
      HttpExchange http, String code, String name, Map<String, String> detail) throws IOException {
    sendFault(http, code, "Internal Server Error", SoapXml.function(name, new TreeMap<>(detail)));
  }

  private static void sendFault(HttpExchange http, String code, String text, String detail)
      throws IOException {
    String fault =
        "<e:Fault><faultcode>e:%s</faultcode><faultstring>%s</faultstring><detail>%s</detail></e:Fault>"
            .formatted(code, text, detail);
    send(http, 500, XML, SoapXml.envelope(fault));
  }

  private static void send(HttpExchange http, int status, String type, String text)
      throws IOException {
    send(http, status, type, text.getBytes(StandardCharsets.UTF_8));
  }

  private static void send(HttpExchange http, int status, String type, byte[] body)
      throws IOException {
    try (http) {
      http.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
      http.sendResponseHeaders(status, body.length);
      http.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    fail(SapFault.NONE, 0);
    server.stop(0);
    threads.shutdown();
  }
}
