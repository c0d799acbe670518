package io.sluice.bapi;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.OnBothDatabases;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the reply of a Camel endpoint says besides its errors. */
class RepliesTest extends OnBothDatabases {
  @Test
  void anErrorBesideADocumentIsUnknownAndBesideTheRepeatedCallARefusal() {
    Bookings.deliverBoth(
        Bookings.install(
            home,
            Bookings.posting("to: \"bean:" + Repeater.class.getName() + "?method=receive\"")));

    Bookings.post(home);

    assertThat(Bookings.calls(home)).containsExactly("1001,1001,refused", "1002,1002,unknown");
  }

  /** Repeats each call with an error, and adds a document to the second. */
  public static final class Repeater {
    public Map<String, Object> receive(Map<String, Object> call) {
      Map<String, Object> reply = new HashMap<>(call);
      reply.put("RETURN", Map.of("TYPE", "E"));
      reply.put("DOCUMENT", call.get("SEQUENCE_NO").equals("1002") ? 4711 : 0);
      return reply;
    }
  }
}
