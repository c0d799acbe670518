package io.sluice.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sluice.internal.standin.DominoErrorReply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;

/** What an administrator sets up for a scope: aliases, modes, views and access. Thread-safe. */
final class DominoDesign {
  static final Mode EVERYTHING = new Mode(Set.of(), Set.of(), Map.of(), List.of());
  static final Mode FORM_ALONE = new Mode(Set.of("Form"), Set.of(), Map.of(), List.of());

  record Access(String level, List<String> roles) {}

  /**
   * How a mode shows documents.
   *
   * @param items empty for all
   * @param single those that yield only their first value
   * @param external by item, the name that documents carry in its place
   * @param formNames a form's name and its aliases, of which the last stands for all
   */
  record Mode(
      Set<String> items, Set<String> single, Map<String, String> external, List<String> formNames) {
    String externalName(String item) {
      return external.getOrDefault(item, item);
    }

    /** The item that a request writes under a name. One with an external name has no other. */
    Optional<String> itemCalled(String name) {
      return external.entrySet().stream()
          .filter(field -> field.getValue().equalsIgnoreCase(name))
          .map(Map.Entry::getKey)
          .findFirst()
          .or(() -> external.containsKey(name) ? Optional.empty() : Optional.of(name))
          .filter(this::has);
    }

    boolean has(String item) {
      return items.isEmpty() || items.contains(item);
    }

    JsonNode show(String item, JsonNode value) {
      if (item.equals("Form") && formNames.stream().anyMatch(value.asText()::equalsIgnoreCase)) {
        return TextNode.valueOf(formNames.get(formNames.size() - 1));
      }
      return value.isArray() && !value.isEmpty() && single.contains(item) ? value.path(0) : value;
    }
  }

  private final Map<String, Set<String>> modes = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> singles = new ConcurrentHashMap<>();
  private final Map<String, Map<String, String>> externals = new ConcurrentHashMap<>();
  private final Set<String> droppedModes = ConcurrentHashMap.newKeySet();
  private final Map<String, Predicate<DominoDocument>> views = new ConcurrentHashMap<>();
  private volatile List<String> formNames = List.of();
  private volatile Access access = new Access("EDITOR", List.of());

  void mode(String name, List<String> items) {
    Set<String> names = inAnyCase(items);
    names.add("Form");
    modes.put(name, names);
    droppedModes.remove(name);
  }

  void single(String mode, List<String> items) {
    singles.put(mode, inAnyCase(items));
  }

  void externalName(String mode, String item, String name) {
    externals
        .computeIfAbsent(mode, any -> new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER))
        .put(item, name);
  }

  private static Set<String> inAnyCase(List<String> items) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(items);
    return names;
  }

  Mode mode(String name) {
    if (lacksMode(name)) {
      throw new DominoErrorReply(400, "The form has no mode " + name);
    }
    return new Mode(
        modes.getOrDefault(name, Set.of()),
        singles.getOrDefault(name, Set.of()),
        externals.getOrDefault(name, Map.of()),
        formNames);
  }

  void dropMode(String name) {
    droppedModes.add(name);
  }

  boolean lacksMode(String name) {
    return droppedModes.contains(name);
  }

  void formNames(List<String> names) {
    formNames = List.copyOf(names);
  }

  /** Where any mode is taken, no list of them would be true. */
  ObjectNode describe(String form, boolean withExternalNames) {
    boolean hasAliases = formNames.stream().anyMatch(form::equalsIgnoreCase);
    if (!hasAliases && modes.isEmpty() && droppedModes.isEmpty()) {
      throw new DominoErrorReply(404, "The form has no schema");
    }
    List<String> names = hasAliases ? formNames : List.of(form);
    ObjectNode described = JsonNodeFactory.instance.objectNode().put("formName", names.get(0));
    names.subList(1, names.size()).forEach(described.putArray("alias")::add);
    Set<String> all = new TreeSet<>(List.of("default", "dql"));
    all.addAll(modes.keySet());
    all.removeAll(droppedModes);
    ArrayNode list = described.putArray("formModes");
    all.forEach(
        name -> describe(mode(name), list.addObject().put("modeName", name), withExternalNames));
    return described;
  }

  private static void describe(Mode mode, ObjectNode into, boolean withExternalNames) {
    for (String right : List.of("read", "write", "delete")) {
      into.putObject(right + "AccessFormula").put("formulaType", "domino").put("formula", "@True");
    }
    ArrayNode fields = into.putArray("fields");
    for (String item : mode.items()) {
      String type = mode.single().contains(item) ? "string" : "array";
      ObjectNode field = fields.addObject().put("name", item).put("type", type);
      if (withExternalNames) {
        field.put("externalName", mode.externalName(item));
      }
    }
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
