package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.SyncProcess;
import io.sluice.internal.sync.definition.SyncDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The form as the scope's schema has it, as far as the server tells. No document shows what a
 * schema keeps back: an item that its mode lacks looks empty, and a list may look like one value.
 */
public final class FormSchema {
  private static final int MOST_SAMPLED = 1000;
  private static final int SAMPLED_AT_ONCE = 50;

  private final SyncDefinition definition;
  private final List<String> names = new ArrayList<>();

  /** By name. Empty if the server does not describe the form. */
  private final Map<String, Mode> modes = new HashMap<>();

  /** By item, the field's own name, where the process has its external one. */
  private final Map<String, String> fields = new HashMap<>();

  private boolean tellsExternalNames;
  private String shownName;

  /**
   * One of the form's modes.
   *
   * @param readable empty if the server does not list its fields
   * @param single those that yield only their first value
   * @param external by field, the name that documents carry in its place
   */
  private record Mode(Set<String> readable, Set<String> single, Map<String, String> external) {
    static Mode of(JsonNode json) {
      Mode mode = new Mode(inAnyCase(), inAnyCase(), new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
      json.path("fields").forEach(mode::add);
      json.path("readAccessFields").forEach(mode::add);
      return mode;
    }

    private void add(JsonNode field) {
      String name = field.isTextual() ? field.asText() : field.path("name").asText();
      String other = field.path("externalName").asText("");
      if (!other.isBlank() && !other.equalsIgnoreCase(name)) {
        external.put(name, other);
      }
      if (!field.path("fieldAccess").asText().equals("WO")) {
        readable.add(name);
      }
      if (field.path("type").asText().matches("string|number|integer|boolean")
          && !field.path("multivalue").asBoolean()
          && field.path("fieldGroup").asText("").isEmpty()) {
        single.add(name);
      }
    }

    /** Domino adds items of its own to those that a mode lists. */
    boolean lacks(String item) {
      return !readable.isEmpty()
          && !readable.contains(item)
          && !item.equalsIgnoreCase(Document.FORM)
          && !item.startsWith("$");
    }

    private static Set<String> inAnyCase() {
      return new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    }
  }

  public FormSchema(SyncDefinition definition, JsonNode described) {
    this.definition = definition;
    shownName = definition.form();
    names.add(shownName);
    List<String> told =
        Stream.concat(Stream.of(described.path("formName")), described.path("alias").valueStream())
            .map(name -> name.asText(""))
            .filter(name -> !name.isEmpty())
            .toList();
    if (told.stream().anyMatch(this::isNamed)) {
      for (String name : told) {
        if (!isNamed(name)) {
          names.add(name);
        }
      }
      for (JsonNode mode : described.path("formModes")) {
        modes.put(mode.path("modeName").asText(), Mode.of(mode));
      }
      tellsExternalNames = described.findValue("externalName") != null;
      wanted().forEach(this::resolve);
    }
  }

  private List<String> wanted() {
    return Stream.concat(
            definition.items().stream(),
            Stream.of(
                Document.FORM, Document.FILES, Document.CONFLICT, definition.back().originItem()))
        .distinct()
        .toList();
  }

  private void resolve(String item) {
    if (modes.values().stream().noneMatch(mode -> mode.readable().contains(item))) {
      Stream.of(definition.server().readMode(), definition.server().queryMode())
          .flatMap(name -> Stream.ofNullable(modes.get(name)))
          .flatMap(mode -> mode.external().entrySet().stream())
          .filter(field -> field.getValue().equalsIgnoreCase(item))
          .findFirst()
          .ifPresent(field -> fields.put(item, field.getKey()));
    }
  }

  /** The name that the schema and queries have for an item. */
  public String fieldOf(String item) {
    return fields.getOrDefault(item, item);
  }

  ItemNames namesIn(String modeName) {
    Mode mode = modes.get(modeName);
    Map<String, String> external = new HashMap<>();
    Set<String> taken = Mode.inAnyCase();
    if (mode != null) {
      taken.addAll(mode.external().values());
      for (String item : wanted()) {
        String name = mode.external().getOrDefault(fieldOf(item), fieldOf(item));
        if (fields.containsKey(item) || mode.external().containsKey(item)) {
          external.put(item, name);
        }
      }
    }
    return new ItemNames(wanted(), external, taken);
  }

  /** The mapped items that documents carry under another name, in some mode. */
  public List<String> renamedItems() {
    return definition.items().stream()
        .filter(
            item ->
                modes.values().stream()
                    .anyMatch(mode -> mode.external().containsKey(fieldOf(item))))
        .toList();
  }

  /** A document is stored under whichever name or alias the form had when it was saved. */
  public Dql documents() {
    return Dql.ofForm(names);
  }

  public Dql documentsWithOrigin(String origin) {
    return documents().with(fieldOf(definition.back().originItem()), origin);
  }

  /** Whatever name a document is stored under, the server shows the last alias. */
  public void noteQueried(Document document) {
    shownName = document.item(Document.FORM).asText(shownName);
  }

  /** Whether a document is of this form, or does not say. */
  public boolean mayHave(Document document) {
    String name = document.item(Document.FORM).asText(shownName);
    return name.equalsIgnoreCase(shownName) || isNamed(name);
  }

  private boolean isNamed(String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  /** Whether a query is known to show the item of each document that has it. */
  public boolean queriesShow(String item) {
    Mode mode = modes.get(definition.server().queryMode());
    return mode != null && mode.readable().contains(fieldOf(item));
  }

  /** The items that a query is known to leave out, or to cut to one value where reads do not. */
  public List<String> itemsNotQueried() {
    Mode query = modes.get(definition.server().queryMode());
    Mode read = modes.get(definition.server().readMode());
    return query == null || read == null
        ? List.of()
        : definition.items().stream()
            .filter(
                item -> query.lacks(fieldOf(item)) || (isCut(item, query) && !isCut(item, read)))
            .toList();
  }

  /** Fails the run if the schema would make documents or items look absent. */
  public void requireFit(Run run, DominoClient domino) {
    if (modes.isEmpty()) {
      return;
    }
    required(definition.server().queryMode());
    String name = definition.server().readMode();
    Mode read = required(name);
    List<String> lacking = new ArrayList<>(definition.items());
    lacking.removeIf(item -> !read.lacks(fieldOf(item)));
    if (!lacking.isEmpty() && !tellsExternalNames) {
      removeShown(lacking, domino);
    }
    if (!lacking.isEmpty()) {
      throw RunException.failed(
          "the mode %s lacks %s, which would look empty. Check the spelling, or add that to the mode."
              .formatted(name, String.join(", ", lacking)));
    }
    requireOrigin(run);
    for (String item : definition.lists()) {
      if (isCut(item, read)) {
        throw RunException.failed(
            "the mode %s yields only the first value of %s. Declare it as an array."
                .formatted(name, item));
      }
    }
  }

  /** An item that the schema lacks and a document shows is the external name of some field. */
  private void removeShown(List<String> items, DominoClient domino) {
    List<String> unids = domino.firstUnids(documents(), MOST_SAMPLED);
    for (int i = 0; i < unids.size() && !items.isEmpty(); i += SAMPLED_AT_ONCE) {
      try (DocumentReader reply =
          domino.bulk(unids.subList(i, Math.min(unids.size(), i + SAMPLED_AT_ONCE)))) {
        for (DocumentReader.Element element = reply.next();
            element != null;
            element = reply.next()) {
          Optional.ofNullable(element.document()).ifPresent(it -> items.removeIf(it.items()::has));
        }
      }
    }
  }

  /** Without a key, nothing else finds the document of a create whose reply is lost. */
  private void requireOrigin(Run run) {
    String item = definition.back().originItem();
    Mode creating = modes.get("default");
    if (definition.back().creates()
        && definition.key().isEmpty()
        && run.direction().orElseThrow().equals(SyncProcess.TO_DOMINO)
        && creating != null
        && creating.lacks(fieldOf(item))) {
      throw RunException.failed(
          "the mode default lacks %s, so a create might be repeated. Add that to the mode."
              .formatted(item));
    }
  }

  private boolean isCut(String item, Mode mode) {
    return mode.single().contains(fieldOf(item)) && definition.lists().contains(item);
  }

  private Mode required(String name) {
    Mode mode = modes.get(name);
    if (mode == null) {
      throw RunException.failed(
          "the form %s has no mode %s. Add it, or set domino.mode to one of %s."
              .formatted(definition.form(), name, new TreeSet<>(modes.keySet())));
    }
    return mode;
  }
}
