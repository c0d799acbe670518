package io.sluice.internal.console.http;

import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sends one reply. Its start is held back, so that a short reply gets its length, and an early
 * failure can still be answered with a status.
 */
public final class ResponseSender extends OutputStream {
  private static final int HELD_BACK = 256 * 1024;
  private static final long MOST_DISCARDED = 256L * 1024 * 1024;
  private static final Map<String, String> ALWAYS =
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
  private final WebResponse reply;
  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private @Nullable OutputStream wire;

  public ResponseSender(HttpExchange exchange, WebResponse reply) {
    this.exchange = exchange;
    this.reply = reply;
  }

  public void send() throws IOException {
    reply.body().writeTo(this);
    if (wire == null) {
      begin(start.size() == 0 ? -1 : start.size());
    }
    if (reply.status() >= 400 && start.size() > 0 && !isHead()) {
      // Closing on a client that is still sending would reset the connection, and lose it the
      // reason.
      exchange.getResponseBody().flush();
      IOUtils.skip(exchange.getRequestBody(), MOST_DISCARDED);
    }
    exchange.close();
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (wire == null && start.size() + length > HELD_BACK) {
      begin(0);
    }
    (wire == null ? start : wire).write(bytes, offset, length);
  }

  /** To the server, a length of 0 is an unknown one, and -1 is none. */
  private void begin(long length) throws IOException {
    ALWAYS.forEach(exchange.getResponseHeaders()::set);
    reply.headers().forEach(exchange.getResponseHeaders()::set);
    exchange.sendResponseHeaders(reply.status(), isHead() ? -1 : length);
    wire = isHead() || length < 0 ? OutputStream.nullOutputStream() : exchange.getResponseBody();
    start.writeTo(wire);
  }

  private boolean isHead() {
    return exchange.getRequestMethod().equals("HEAD");
  }
}
