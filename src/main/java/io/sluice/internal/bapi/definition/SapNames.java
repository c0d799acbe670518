package io.sluice.internal.bapi.definition;

import io.sluice.internal.process.value.Scalars;
import java.util.Locale;

/** Checks the names of functions, parameters and fields. An unfit one is refused for the user. */
public final class SapNames {
  public static final String RETURN = "RETURN";
  private static final String NAME = "[A-Za-z_/][A-Za-z0-9_/]*";

  private SapNames() {}

  static String plain(String text) {
    if (!text.matches(NAME)) {
      throw Scalars.refusal(text, "a name in SAP: use letters, digits, _ and /");
    }
    return text;
  }

  /** A scalar parameter, or {@code STRUCTURE.FIELD}. */
  static String scalar(String text) {
    if (!text.matches(NAME + "(\\." + NAME + ")?")) {
      throw Scalars.refusal(text, "a name in SAP such as SOURCE_SYSTEM or HEADER.ID");
    }
    return text;
  }

  public static String onTheWire(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}
