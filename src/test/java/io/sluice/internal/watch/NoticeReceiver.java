package io.sluice.internal.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A webhook on loopback. */
final class NoticeReceiver implements AutoCloseable {
  private final HttpServer server;
  private final List<JsonNode> taken = new CopyOnWriteArrayList<>();
  private final List<JsonNode> refused = new CopyOnWriteArrayList<>();
  private volatile Predicate<JsonNode> refusing = notice -> false;

  NoticeReceiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        http -> {
          try (http) {
            JsonNode notice = new ObjectMapper().readTree(http.getRequestBody());
            boolean refuses = refusing.test(notice);
            (refuses ? refused : taken).add(notice);
            http.sendResponseHeaders(refuses ? 503 : 204, -1);
          }
        });
    server.start();
  }

  String uri() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
  }

  void refuse(Predicate<JsonNode> which) {
    refusing = which;
  }

  List<JsonNode> taken() {
    return taken;
  }

  List<JsonNode> refused() {
    return refused;
  }

  List<String> texts() {
    return taken.stream().map(notice -> notice.path("text").asText()).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
