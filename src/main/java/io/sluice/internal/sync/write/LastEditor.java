package io.sluice.internal.sync.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.sync.domino.DominoClient;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks who has saved a document last. A formula sees that item, whatever the modes show. */
final class LastEditor {
  private static final Logger LOG = LoggerFactory.getLogger(LastEditor.class);

  private final DominoClient domino;
  private @Nullable String user;
  private boolean warned;

  LastEditor(DominoClient domino) {
    this.domino = domino;
  }

  /** Whether that is the user who has logged in. False if the server does not tell. */
  boolean isUserIn(String unid) {
    if (user == null) {
      user = abbreviated(domino.access().path("User"));
    }
    JsonNode editors = domino.evaluate("$UpdatedBy", unid);
    if (!user.isEmpty() && editors.isArray()) {
      return user.equalsIgnoreCase(abbreviated(editors.path(editors.size() - 1)));
    }
    if (!warned) {
      warned = true;
      LOG.warn("A restore may go unnoticed, since Domino does not tell who has saved {}", unid);
    }
    return false;
  }

  /** CN=Ada/O=Acme is Ada/Acme. */
  private static String abbreviated(JsonNode name) {
    return name.asText("").replaceAll("(?i)(^|/)(CN|OU|O|C)=", "$1");
  }
}
