package io.sluice.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.standin.DominoField;
import io.sluice.standin.DominoDocument.Attachment;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The documents behind one scope of the Domino stand-in, as Notes users, agents and other replicas
 * change them. Thread-safe. An unknown UNID is an {@link IllegalArgumentException}.
 */
public final class DominoDatabase {
  private static final String NOTES_USER = "CN=Notes User/O=StandIn";

  private final DominoClock clock;
  private final DominoDesign design = new DominoDesign();
  private final Map<String, DominoDocument> documents = new LinkedHashMap<>();
  private final Map<String, DominoDocument> deleted = new HashMap<>();
  private final Map<String, Instant> deletionTimes = new LinkedHashMap<>();
  private final Set<String> hidden = new HashSet<>();
  private final Set<String> damaged = new HashSet<>();
  private final Map<String, List<String>> editors = new HashMap<>();
  private String editor = NOTES_USER;
  private final Random unids = new Random();
  private Consumer<ObjectNode> onSave = items -> {};
  private int lastNoteId = 2302;

  DominoDatabase(DominoClock clock) {
    this.clock = clock;
  }

  /** From now on, new documents get the UNIDs that this seed always gives. */
  public void seed(long seed) {
    unids.setSeed(seed);
  }

  /** Returns the new UNID. Values are texts, numbers, booleans, maps, or lists of them. */
  public String create(String form, Map<String, ?> items) {
    return create(DominoJson.tree(items).put("Form", form)).unid();
  }

  synchronized DominoDocument create(ObjectNode items) {
    HexFormat hex = HexFormat.of().withUpperCase();
    String unid = hex.toHexDigits(unids.nextLong()) + hex.toHexDigits(unids.nextLong());
    Instant now = clock.now();
    lastNoteId += 4;
    DominoDocument blank =
        new DominoDocument(unid, lastNoteId, 0, now, now, now, DominoJson.object(), List.of());
    return save(blank, merged(blank.items(), items), List.of(), now);
  }

  /** Saves these items and keeps the others. A null removes one. */
  public void edit(String unid, Map<String, ?> items) {
    update(unid, DominoJson.tree(items));
  }

  synchronized DominoDocument update(String unid, ObjectNode items) {
    DominoDocument old = document(unid);
    return save(old, merged(old.items(), items), old.attachments(), clock.now());
  }

  /** An edit that was made in another replica at that time, and arrives now. */
  public void replicate(String unid, Map<String, ?> items, Instant modified) {
    replicate(unid, DominoJson.tree(items), modified);
  }

  synchronized void replicate(String unid, ObjectNode items, Instant modified) {
    DominoDocument old = document(unid);
    save(old, merged(old.items(), items), old.attachments(), modified);
  }

  /** Adds the losing side of a replication conflict, and returns its own UNID. */
  public synchronized String conflict(String unid, Map<String, ?> items) {
    ObjectNode loser = merged(document(unid).items(), DominoJson.tree(items));
    return create(loser.put("$Conflict", "").put("$REF", unid)).unid();
  }

  /** Takes the right to read a document away, which does not change it. */
  public synchronized void hide(String unid) {
    hidden.add(document(unid).unid());
  }

  /** Gives the right to read it back. */
  public synchronized void show(String unid) {
    hidden.remove(unid);
  }

  /** While a document is damaged, queries have it and every call that names it gives 500. */
  public synchronized void damage(String unid, boolean on) {
    if (on) {
      damaged.add(document(unid).unid());
    } else {
      damaged.remove(unid);
    }
  }

  public synchronized void delete(String unid) {
    deleted.put(unid, document(unid));
    deletionTimes.put(unid, clock.now());
    documents.remove(unid);
  }

  /** A deleted document returns under its UNID, with its revision, as having arrived now. */
  public synchronized void restore(String unid) {
    deletionTimes.remove(unid);
    DominoDocument old = deleted.remove(unid);
    if (old == null) {
      throw new IllegalArgumentException("No document " + unid + " has been deleted.");
    }
    documents.put(
        unid,
        new DominoDocument(
            unid,
            old.noteId(),
            old.saves(),
            old.created(),
            old.modified(),
            clock.now(),
            old.items(),
            old.attachments()));
  }

  /** Adds a file, or replaces the one of that name. */
  public synchronized void attach(String unid, String name, byte[] content) {
    DominoDocument old = document(unid);
    Instant now = clock.now();
    Map<String, Attachment> files = new LinkedHashMap<>();
    old.attachments().forEach(file -> files.put(file.name(), file));
    files.put(name, new Attachment(name, now, ByteBuffer.wrap(content)));
    save(old, old.items(), List.copyOf(files.values()), now);
  }

  public synchronized void detach(String unid, String name) {
    DominoDocument old = document(unid);
    List<Attachment> rest =
        old.attachments().stream().filter(file -> !file.name().equals(name)).toList();
    save(old, old.items(), rest, clock.now());
  }

  /** Lets every save alter the items first, as {@code computeWithForm} and {@code onSave} can. */
  public synchronized void onSave(Consumer<ObjectNode> alteration) {
    onSave = alteration;
  }

  /** What {@code /scope/access} reports. The level {@code READER} may not write. */
  public void access(String level, String... roles) {
    design.access(new DominoDesign.Access(level, List.of(roles)));
  }

  /**
   * Adds a field to the form's design. From then on the schema is what the Admin UI makes of that
   * design, and writes of another shape are refused.
   *
   * @param type text, number, date, time, datetime, richtext, names, authors or readers
   */
  public void field(String name, String type) {
    design.field(name, new DominoField(DominoField.Type.named(type), false, null));
  }

  /** Like {@link #field}, for a field that allows several values. */
  public void listField(String name, String type) {
    design.field(name, new DominoField(DominoField.Type.named(type), true, null));
  }

  /** Has the schema show and take some list fields as the rows of one object. */
  public void fieldGroup(String name, String... items) {
    List.of(items).forEach(item -> design.group(name, item));
  }

  /** Sets the delete formula, which is {@code @False} at first in a form with a design. */
  public void allowDeletes(boolean on) {
    design.allowDeletes(on);
  }

  /** Narrows a mode to these items. A mode that is not defined has all. */
  public void mode(String name, String... items) {
    design.mode(name, List.of(items));
  }

  /** Declares items of a mode as single, so that they yield only their first value. */
  public void single(String mode, String... items) {
    design.single(mode, List.of(items));
  }

  /**
   * Has a mode show and take an item under another name. The schema tells that of a narrowed mode.
   */
  public void externalName(String mode, String item, String name) {
    design.externalName(mode, item, name);
  }

  /** Gives one form aliases. Its documents then show the last, whichever name they have. */
  public void aliases(String... nameThenAliases) {
    design.formNames(List.of(nameThenAliases));
  }

  /** Takes a mode away from every form, until it is defined again. */
  public void dropMode(String name) {
    design.dropMode(name);
  }

  /** Narrows a view to a DQL condition. A view that is not defined has every document. */
  public void view(String name, String dql) {
    design.view(name, DqlParser.parse(dql, DominoJson.object(), true));
  }

  /** The UNIDs of all documents that exist, including hidden ones. */
  public synchronized List<String> unids() {
    return List.copyOf(documents.keySet());
  }

  public synchronized boolean exists(String unid) {
    return documents.containsKey(unid);
  }

  /** The current version, even if it is hidden. */
  public synchronized DominoDocument document(String unid) {
    DominoDocument document = documents.get(unid);
    if (document == null) {
      throw new IllegalArgumentException("There is no document " + unid + ".");
    }
    return document;
  }

  /** The last version of a deleted document. */
  synchronized Optional<DominoDocument> deleted(String unid) {
    return Optional.ofNullable(deleted.get(unid));
  }

  synchronized List<String> deletedSince(Instant time) {
    return deletionTimes.entrySet().stream()
        .filter(deletion -> !deletion.getValue().isBefore(time))
        .map(Map.Entry::getKey)
        .toList();
  }

  synchronized boolean hides(String unid) {
    return hidden.contains(unid);
  }

  synchronized boolean isDamaged(String unid) {
    return damaged.contains(unid);
  }

  synchronized int size() {
    return documents.size();
  }

  /** The visible documents that meet a condition at this moment. */
  synchronized List<DominoDocument> select(Predicate<DominoDocument> condition) {
    return documents.values().stream()
        .filter(condition)
        .filter(document -> !hidden.contains(document.unid()))
        .toList();
  }

  /** Makes saves in a user's name, with no other save between them. */
  synchronized <T> T as(String user, Supplier<T> saves) {
    editor = user;
    try {
      return saves.get();
    } finally {
      editor = NOTES_USER;
    }
  }

  /** Who has saved a document, as in {@code $UpdatedBy}: once for each series of saves. */
  synchronized List<String> editorsOf(String unid) {
    return List.copyOf(editors.getOrDefault(unid, List.of()));
  }

  DominoDesign design() {
    return design;
  }

  private ObjectNode merged(ObjectNode old, ObjectNode changes) {
    ObjectNode items = old.deepCopy();
    for (Map.Entry<String, JsonNode> change : changes.properties()) {
      String name = DominoDocument.spelling(items, change.getKey());
      JsonNode value = change.getValue();
      if (value.isNull() || (value.isArray() && value.isEmpty())) {
        items.remove(name);
      } else if (!name.startsWith("@") && !name.equalsIgnoreCase(DominoJson.FILES)) {
        items.set(name, DominoJson.stored(value));
      }
    }
    onSave.accept(items);
    return items;
  }

  private DominoDocument save(
      DominoDocument old, ObjectNode items, List<Attachment> attachments, Instant modified) {
    DominoDocument saved =
        new DominoDocument(
            old.unid(),
            old.noteId(),
            old.saves() + 1,
            old.created(),
            DominoClock.inHundredths(modified),
            clock.now(),
            items,
            attachments);
    documents.put(saved.unid(), saved);
    List<String> names = editors.computeIfAbsent(saved.unid(), any -> new ArrayList<>(1));
    if (names.isEmpty() || !names.get(names.size() - 1).equals(editor)) {
      names.add(editor);
    }
    return saved;
  }
}
