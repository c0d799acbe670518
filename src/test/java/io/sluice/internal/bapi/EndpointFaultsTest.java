package io.sluice.internal.bapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.sluice.testing.OnBothDatabases;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An endpoint that rejects every call fails the run, and no event is held for it. */
class EndpointFaultsTest extends OnBothDatabases {
  private List<String> postTo(String uri) {
    return Bookings.post(Bookings.install(home, Bookings.posting("to: \"" + uri + "\"")));
  }

  @Test
  void nothingIsHeldUntilACallMayHaveArrived() throws IOException {
    Bookings.deliverBoth(home);
    Files.writeString(home.root().resolve("data/taken"), "");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          call.sendResponseHeaders(
              Integer.parseInt(call.getRequestURI().getPath().substring(1)), -1);
          call.close();
        });
    server.start();
    String http = "http://127.0.0.1:" + server.getAddress().getPort();
    try {
      for (String uri :
          List.of(
              http + "/401",
              http + "/404",
              "file:{{sluice.home}}/data/taken/sent",
              "sql:insert into missing values (:#SOURCE_SYSTEM)",
              "bean:missing")) {
        assertThat(postTo(uri)).as(uri).singleElement().asString().contains("failed, the endpoint");
        assertThat(home.quarantine()).as(uri).isEmpty();
      }
      postTo(http + "/504");
    } finally {
      server.stop(0);
    }

    assertThat(home.quarantine()).containsExactly("1001,held");
  }
}
