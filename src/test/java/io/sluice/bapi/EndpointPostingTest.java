package io.sluice.bapi;

import static io.sluice.bapi.Bookings.calls;
import static io.sluice.bapi.Bookings.post;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class EndpointPostingTest {
  private TestHome home;

  @BeforeEach
  void makeHome(@TempDir Path root) {
    home = Bookings.deliverBoth(new TestHome(root, Store.H2.newDatabase(root)));
  }

  @AfterEach
  void closeHome() {
    home.close();
  }

  private List<String> postTo(String uri) {
    return post(Bookings.install(home, Bookings.posting("to: \"" + uri + "\"")));
  }

  @Test
  void aFileGetsTheTrueTablesAsJson() {
    assertThat(postTo("direct:nobody?block=false"))
        .singleElement()
        .asString()
        .contains("failed, the endpoint cannot be reached");
    assertThat(postTo("nothing:x"))
        .singleElement()
        .asString()
        .contains("failed, the endpoint cannot be used");
    assertThat(home.quarantine()).isEmpty();

    postTo("file:{{sluice.home}}/data/sent?fileName=${header.SluiceEventKey}.json");

    JsonNode call = Json.tree(home.read("data/sent/1001.json"));
    assertThat(call.at("/HEADER/ID").asText()).isEqualTo("1001");
    assertThat(call.get("POSITIONS")).hasSize(2);
    assertThat(call.get("POSCHARACTERISTICS")).hasSize(6);
    assertThat(calls(home)).containsExactly("1002,1001,posted", "1003,1002,posted");
  }

  @Test
  void aReplyMayRefuseAndAFailureIsUnknown() {
    assertThat(postTo("class:" + Receiver.class.getName()))
        .singleElement()
        .asString()
        .contains("failed, OUTCOME_UNKNOWN", "halfway");

    assertThat(calls(home)).containsExactly("1001,1001,refused", "1002,1002,unknown");
  }

  /** Refuses the first call, and fails in the second. */
  public static final class Receiver {
    public Map<String, Object> receive(Map<String, Object> call) {
      if (call.get("SEQUENCE_NO").equals("1002")) {
        throw new IllegalStateException("halfway");
      }
      return Map.of("RETURN", List.of(Map.of("TYPE", "E")));
    }
  }
}
