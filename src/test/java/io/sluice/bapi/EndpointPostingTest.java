package io.sluice.bapi;

import static io.sluice.bapi.Bookings.calls;
import static io.sluice.bapi.Bookings.post;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.operate.Filter;
import io.sluice.operate.Selection;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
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

  @Test
  void anEventThatIsDiscardedWhileAnotherIsOnItsWayIsNotSent() {
    Hook.outcome = () -> "E";
    postTo("class:" + Hook.class.getName());
    Bookings.operator(home).retry(Bookings.withCode("SAP_REFUSED"));
    long second = Long.parseLong(home.value("select id from sluice_held where row_key = '1002'"));
    Hook.outcome =
        () -> {
          Bookings.operator(home).discard(new Selection(List.of(second), Filter.NONE, null));
          return "S";
        };

    post(home);

    assertThat(calls(home))
        .containsExactly("1001,1001,refused", "1002,1002,refused", "1003,1001,posted");
    assertThat(home.quarantine()).containsExactly("1001,released", "1002,discarded");
  }

  /** Answers with the type that the test gives. */
  public static final class Hook {
    static volatile Supplier<String> outcome;

    public Map<String, Object> receive(Map<String, Object> call) {
      return Map.of("RETURN", Map.of("TYPE", outcome.get()));
    }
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
