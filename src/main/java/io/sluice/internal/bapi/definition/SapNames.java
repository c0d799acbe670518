package io.sluice.internal.bapi.definition;

import static io.sluice.internal.process.key.ValueType.TEXT;

import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.value.Scalars;
import java.util.Locale;

/** The names of functions, parameters and fields in SAP. */
public final class SapNames {
  public static final String RETURN = "RETURN";
  private static final String NAME = "[A-Za-z_/][A-Za-z0-9_/]*";

  /** The name of a function, a table or a table's field. */
  static final ValueType<String> PLAIN = TEXT.map(SapNames::plain);

  /** The name of a scalar parameter, or {@code STRUCTURE.FIELD}. */
  static final ValueType<String> SCALAR = TEXT.map(SapNames::scalar);

  private SapNames() {}

  private static String plain(String text) {
    if (!text.matches(NAME)) {
      throw Scalars.refusal(text, "a name in SAP: use letters, digits, _ and /");
    }
    return text;
  }

  private static String scalar(String text) {
    if (!text.matches(NAME + "(\\." + NAME + ")?")) {
      throw Scalars.refusal(text, "a name in SAP such as SOURCE_SYSTEM or HEADER.ID");
    }
    return text;
  }

  /** A name as it is sent to SAP, which is in upper case. */
  public static String onTheWire(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}
