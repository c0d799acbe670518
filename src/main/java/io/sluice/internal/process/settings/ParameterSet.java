package io.sluice.internal.process.settings;

import java.util.Map;

/** One entry under {@code parameters}. Its values may hold placeholders themselves. */
public record ParameterSet(String name, Map<String, String> values) {
  public ParameterSet {
    values = Map.copyOf(values);
  }
}
