package io.sluice.internal.store.jdbc;

import java.sql.SQLException;

/** No driver takes the URL of a further database. That is a mistake in the configuration. */
public final class MissingDriverException extends SQLException {
  private static final long serialVersionUID = 1L;

  public MissingDriverException(String reason) {
    super(reason);
  }

  /** The reason as a sentence of its own. */
  public String sentence() {
    String reason = String.valueOf(getMessage());
    return Character.toUpperCase(reason.charAt(0)) + reason.substring(1);
  }
}
