package io.sluice.internal.process;

import java.util.Map;

/** One entry under {@code parameters}. Its values may hold placeholders themselves. */
record ParameterSet(String name, Map<String, String> values) {
  ParameterSet {
    values = Map.copyOf(values);
  }
}
