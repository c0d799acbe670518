package io.sluice.internal.rule.definition;

import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.rule.row.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Checks that no two rules or built-in checks of a process have the same error code. */
final class RuleCodes {
  static final String IS_BUILT_IN = "is built in";

  private static final List<String> BUILT_IN =
      List.of(
          "MALFORMED_ROW",
          "SIBLING_HELD",
          "REFUSED_BY_DATABASE",
          "DUPLICATE_KEY",
          "DELETE_UNDECIDED",
          "STORED_ROW_CHANGED");

  private final Map<String, String> owners = new HashMap<>();

  RuleCodes(List<Column> columns) {
    BUILT_IN.forEach(code -> owners.put(code, IS_BUILT_IN));
    for (Column column : columns) {
      String owner = "is built in for the column \"" + column.name() + "\"";
      owners.put(folded("BAD_" + column.name()), owner);
      if (column.required()) {
        owners.put(folded("MISSING_" + column.name()), owner);
      }
    }
  }

  /** Reads a rule's name. One that is taken is reported, and returned all the same. */
  Optional<Located> claim(Value name) {
    Optional<Located> code = name.located(RuleCodes::checked);
    code.ifPresent(claimed -> claim(claimed.text(), name));
    return code;
  }

  private void claim(String code, Value name) {
    String owner = owners.putIfAbsent(folded(code), "is used on line " + name.place().line());
    if (owner != null) {
      reportTaken(name, code, owner);
    }
  }

  static void reportTaken(Value name, String code, String owner) {
    name.report("the error code " + code + " " + owner + ". Give this rule another name.");
  }

  private static String checked(String code) {
    if (!code.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,99}")) {
      throw Scalars.refusal(code, "an error code such as UNKNOWN_CUSTOMER");
    }
    return code;
  }

  private static String folded(String code) {
    return code.toUpperCase(Locale.ROOT);
  }
}
