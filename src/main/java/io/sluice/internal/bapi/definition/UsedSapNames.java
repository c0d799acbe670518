package io.sluice.internal.bapi.definition;

import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Place;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Checks that no name is used twice in a call, in any letter case. */
final class UsedSapNames {
  private final Map<String, Place> claimed = new HashMap<>();
  private final Set<String> structures = new HashSet<>();

  /** Reports a name that is taken, and tells whether it was free. */
  boolean claim(String name, Value where) {
    String whole = SapNames.onTheWire(name);
    int dot = whole.indexOf('.');
    if (dot > 0 && structures.add(whole.substring(0, dot))) {
      return claim(whole.substring(0, dot), where) && claim(whole, where);
    }
    Place first = claimed.putIfAbsent(whole, where.place());
    if (first != null) {
      where.report("\"%s\" is used on line %d already".formatted(name, first.line()));
    }
    return first == null;
  }

  /** Like {@link #claim}, for a parameter of the function itself. */
  boolean claimParameter(String name, Value where) {
    if (SapNames.onTheWire(name).matches(SapNames.RETURN + "(\\..*)?")) {
      where.report("RETURN is SAP's answer, and is always asked for. Leave it out.");
      return false;
    }
    return claim(name, where);
  }
}
