package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.format.Limits;
import io.sluice.internal.process.auth.TlsContexts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP requests to a SOAP address.
 *
 * <p>Each call opens a new connection before it is stored as {@code sending}. The server may have
 * closed a pooled connection, and a request into that would look like one whose answer was lost.
 */
public record SoapConnection(CallDestination.Soap target, Limits limits) {
  private static final Duration MAX_CONNECT_TIME = Duration.ofSeconds(10);

  /** An answer may be this many times the size of a record, since it repeats the request in XML. */
  private static final int ANSWER_SIZE_FACTOR = 4;

  /** With these statuses a server rejects a request before any function runs. */
  private static final Set<Integer> REJECTED = Set.of(301, 307, 308, 401, 407);

  /**
   * These are rejections too, unless the body is a SOAP fault, which shows that the handler ran.
   */
  private static final Set<Integer> NO_HANDLER = Set.of(403, 404, 405);

  /** With these statuses a server says that a later request may succeed. */
  public static final Set<Integer> OUTAGES = Set.of(408, 429, 502, 503, 504);

  /** A response of any status. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Download(int status, byte[] body) {}

  private interface Transfer<T> {
    T run(CompletableFuture<Void> exchanged) throws NotSentException, IOException;
  }

  /** Reads a document. Of all statuses, only that of a failed logon is thrown. */
  public Download get(URI address) throws NotSentException {
    HttpURLConnection http = connect(address, any -> {});
    try {
      return withinTimeout(
          http,
          exchanged -> {
            int status = http.getResponseCode();
            if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
              throw rejection(status);
            }
            return new Download(status, read(http, status, exchanged));
          });
    } catch (IOException e) {
      throw new NotSentException(String.valueOf(e.getMessage()));
    }
  }

  /**
   * Logs on with a POST that runs no business function: a ping, or for a web service, which has
   * none, an empty body. Returns the status.
   */
  public int logOnByPost() throws NotSentException {
    String ping = SapRequest.PING.function();
    SoapMessage message =
        target.isWebService()
            ? new SoapMessage(target.address(), "", "", SoapXml.envelope(""))
            : new SoapRequests(target, ping).of(SapRequest.PING, List.of());
    SoapSession session = new SoapSession(null);
    try {
      return exchange(connect(message, session), message, session).status();
    } catch (IOException e) {
      throw new NotSentException(String.valueOf(e.getMessage()));
    }
  }

  /**
   * Calls a function of the generic handler that only reads, and returns its parameters.
   *
   * @throws NotSentException if the logon fails, or the handler is out of reach for now
   * @throws IOException with the reason, if the function is not to be had; a {@link
   *     DeniedException} if it is forbidden
   */
  public Map<String, Object> read(String function, Map<String, Object> parameters)
      throws NotSentException, IOException {
    byte[] body = SoapXml.envelope(SoapXml.function(function, parameters));
    SoapMessage message = new SoapMessage(target.address(), SoapXml.FUNCTIONS, function, body);
    SoapSession session = new SoapSession(null);
    HttpURLConnection http = connect(message, session);
    SoapAnswer answer;
    try {
      answer = exchange(http, message, session);
    } catch (NotSentException e) {
      if (e.logonFailed()) {
        throw e;
      }
      String reason = function + ": " + e.getMessage();
      throw e.isForbidden() ? new DeniedException(reason) : new IOException(reason, e);
    } catch (IOException e) {
      throw outage(function, String.valueOf(e.getMessage()));
    }
    if (OUTAGES.contains(answer.status()) && !answer.isFault()) {
      throw outage(function, "HTTP " + answer.status());
    }
    SapRequest request = new SapRequest(function, parameters);
    if (answer.forbids(request)) {
      throw new DeniedException(function + ": " + answer.failureOf(request).response());
    }
    return answer
        .parameters(request)
        .orElseThrow(() -> new IOException(function + ": " + answer.failureOf(request).response()));
  }

  private NotSentException outage(String function, String reason) {
    return new NotSentException(
        "nothing is sent, since %s does not answer %s, by which the values are checked: %s. If it never will, name a file or none under \"wsdl\"."
            .formatted(target, function, reason));
  }

  /** Connects for a message, and sends nothing. */
  HttpURLConnection connect(SoapMessage message, SoapSession session) throws NotSentException {
    return connect(
        message.address(),
        http -> {
          // This makes it a POST.
          http.setDoOutput(true);
          // Only in this mode does Java never send a request again after a broken connection.
          http.setFixedLengthStreamingMode(message.body().length);
          http.setRequestProperty("Content-Type", "text/xml; charset=utf-8");
          http.setRequestProperty("SOAPAction", '"' + message.action() + '"');
          session.addTo(http);
        });
  }

  SoapAnswer exchange(HttpURLConnection http, SoapMessage message, SoapSession session)
      throws NotSentException, IOException {
    return withinTimeout(http, exchanged -> send(http, message, session, exchanged));
  }

  /** Closes the connection afterwards. */
  private <T> T withinTimeout(HttpURLConnection http, Transfer<T> transfer)
      throws NotSentException, IOException {
    CompletableFuture<Void> exchanged = new CompletableFuture<>();
    try {
      // The socket's time-out covers neither writing nor an answer that arrives slowly.
      var unused =
          exchanged
              .orTimeout(target.timeout().toMillis(), TimeUnit.MILLISECONDS)
              .exceptionallyAsync(late -> disconnect(http));
      return transfer.run(exchanged);
    } catch (SSLHandshakeException e) {
      // In TLS 1.3 the refusal of a client's certificate comes in place of the answer.
      throw new NotSentException(
          "SAP cannot be reached at " + target + ": " + e.getMessage() + TlsContexts.adviceOn(e));
    } catch (IOException e) {
      boolean late = exchanged.isDone() || e instanceof SocketTimeoutException;
      throw new IOException(
          late
              ? "there was no answer within " + target.timeout().toMillis() + " ms"
              : "no whole answer came: " + e.getMessage(),
          e);
    } finally {
      exchanged.complete(null);
      http.disconnect();
    }
  }

  private static @Nullable Void disconnect(HttpURLConnection http) {
    http.disconnect();
    return null;
  }

  private HttpURLConnection connect(URI address, Consumer<HttpURLConnection> request)
      throws NotSentException {
    try {
      HttpURLConnection http = (HttpURLConnection) address.toURL().openConnection();
      if (target.tls() != null && http instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(TlsContexts.of(target.tls()).getSocketFactory());
      }
      // Java keeps a connection in spite of "close", and reuses it for the same authenticator.
      http.setAuthenticator(new Authenticator() {});
      http.setInstanceFollowRedirects(false);
      http.setConnectTimeout(
          (int) Math.min(target.timeout().toMillis(), MAX_CONNECT_TIME.toMillis()));
      http.setReadTimeout((int) target.timeout().toMillis());
      http.setRequestProperty("Accept", "text/xml");
      http.setRequestProperty("Connection", "close");
      if (target.user() != null) {
        byte[] logon = (target.user() + ":" + target.password()).getBytes(StandardCharsets.UTF_8);
        http.setRequestProperty(
            "Authorization", "Basic " + Base64.getEncoder().encodeToString(logon));
      }
      request.accept(http);
      http.connect();
      return http;
    } catch (IOException | IllegalArgumentException e) {
      String reason = e instanceof UnknownHostException ? "the host is unknown" : e.getMessage();
      throw new NotSentException(
          "SAP cannot be reached at " + target + ": " + reason + TlsContexts.adviceOn(e));
    }
  }

  private SoapAnswer send(
      HttpURLConnection http,
      SoapMessage message,
      SoapSession session,
      CompletableFuture<Void> exchanged)
      throws NotSentException, IOException {
    int status;
    try {
      write(http, message.body(), exchanged);
      status = http.getResponseCode();
    } catch (HttpRetryException e) {
      status = e.responseCode();
    }
    if (REJECTED.contains(status)) {
      throw rejection(status);
    }
    session.update(http);
    SoapAnswer answer =
        SoapAnswer.of(message.operation(), status, read(http, status, exchanged), limits.depth());
    if (NO_HANDLER.contains(status) && !answer.isFault()) {
      throw rejection(status);
    }
    return answer;
  }

  private byte[] read(HttpURLConnection http, int status, CompletableFuture<Void> exchanged)
      throws IOException {
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      byte[] piece = new byte[8192];
      for (int length = in == null ? -1 : in.read(piece); length >= 0; length = in.read(piece)) {
        answer.write(piece, 0, length);
        if (exchanged.isDone() || answer.size() / ANSWER_SIZE_FACTOR > limits.recordBytes()) {
          throw new IOException("it is larger than four times sluice.limits.record");
        }
      }
    }
    return answer.toByteArray();
  }

  /** A request that could not be written to its end cannot have run. */
  private void write(HttpURLConnection http, byte[] body, CompletableFuture<Void> exchanged)
      throws NotSentException, IOException {
    try (OutputStream out = http.getOutputStream()) {
      out.write(body);
      out.flush();
    } catch (IOException e) {
      if (exchanged.isDone()) {
        throw e;
      }
      throw new NotSentException(
          "%s has closed the connection before it had the call%s"
              .formatted(
                  target,
                  http instanceof HttpsURLConnection
                      ? ". It may want a client certificate that it trusts, as tls.certificate"
                      : ""));
    }
  }

  private NotSentException rejection(int status) {
    return switch (status) {
      case HttpURLConnection.HTTP_UNAUTHORIZED ->
          new NotSentException(
              "the logon failed at %s (HTTP 401). Check user, password and client."
                  .formatted(target),
              true);
      case HttpURLConnection.HTTP_FORBIDDEN ->
          NotSentException.forbidden(
              "%s answers HTTP 403. The service may be inactive in SICF, or need https."
                  .formatted(target));
      default ->
          new NotSentException("%s answers HTTP %d. Check the url.".formatted(target, status));
    };
  }

  /** SAP or a gateway forbids a function, as opposed to lacking it. */
  public static final class DeniedException extends IOException {
    private static final long serialVersionUID = 1L;

    private DeniedException(String reason) {
      super(reason);
    }
  }
}
