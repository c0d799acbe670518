package io.sluice.standin;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** What an administrator sets up for a scope: modes, views and access. Thread-safe. */
final class DominoDesign {
  record Access(String level, List<String> roles) {}

  private final Map<String, Predicate<String>> modes = new ConcurrentHashMap<>();
  private final Set<String> droppedModes = ConcurrentHashMap.newKeySet();
  private final Map<String, Predicate<DominoDocument>> views = new ConcurrentHashMap<>();
  private volatile Access access = new Access("EDITOR", List.of());

  void mode(String name, List<String> items) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(items);
    names.add("Form");
    modes.put(name, names::contains);
    droppedModes.remove(name);
  }

  /** Which items a mode has. */
  Predicate<String> mode(String name) {
    if (lacksMode(name)) {
      throw new DominoError(400, "The form has no mode " + name);
    }
    return modes.getOrDefault(name, item -> true);
  }

  void dropMode(String name) {
    droppedModes.add(name);
  }

  boolean lacksMode(String name) {
    return droppedModes.contains(name);
  }

  void view(String name, Predicate<DominoDocument> selection) {
    views.put(name, selection);
  }

  Predicate<DominoDocument> view(String name) {
    return views.getOrDefault(name, document -> true);
  }

  void access(Access granted) {
    access = granted;
  }

  Access access() {
    return access;
  }
}
