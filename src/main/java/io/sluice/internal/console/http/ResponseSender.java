package io.sluice.internal.console.http;

import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sends one response. It buffers the start, so that a short response gets its length, and an early
 * failure can still be answered with a status.
 */
public final class ResponseSender extends OutputStream {
  private static final int BUFFER_BYTES = 256 * 1024;
  private static final long MAX_DISCARDED = 256L * 1024 * 1024;
  private static final Map<String, String> SECURITY_HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
              + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "X-Frame-Options",
          "DENY",
          "Referrer-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  private final HttpExchange exchange;
  private final WebResponse response;
  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private @Nullable OutputStream body;

  public ResponseSender(HttpExchange exchange, WebResponse response) {
    this.exchange = exchange;
    this.response = response;
  }

  public void send() throws IOException {
    response.body().writeTo(this);
    if (body == null) {
      begin(start.size() == 0 ? -1 : start.size());
    }
    if (response.status() >= 400 && start.size() > 0 && !isHead()) {
      // Closing while the client still sends would reset the connection and lose the response.
      exchange.getResponseBody().flush();
      IOUtils.skip(exchange.getRequestBody(), MAX_DISCARDED);
    }
    exchange.close();
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (body == null && start.size() + length > BUFFER_BYTES) {
      begin(0);
    }
    (body == null ? start : body).write(bytes, offset, length);
  }

  /** To the server, a length of 0 is an unknown one, and -1 is none. */
  private void begin(long length) throws IOException {
    SECURITY_HEADERS.forEach(exchange.getResponseHeaders()::set);
    response.headers().forEach(exchange.getResponseHeaders()::set);
    exchange.sendResponseHeaders(response.status(), isHead() ? -1 : length);
    body = isHead() || length < 0 ? OutputStream.nullOutputStream() : exchange.getResponseBody();
    start.writeTo(body);
  }

  private boolean isHead() {
    return exchange.getRequestMethod().equals("HEAD");
  }
}
