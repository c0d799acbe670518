package io.sluice.internal.process.key;

import io.sluice.internal.process.problem.NearestName;
import io.sluice.internal.process.problem.Place;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One map of a process file, read through the declarations of its keys. Opening it reports its
 * unknown keys and the required ones that it lacks. Asking for a key that is not declared for it is
 * a programming error, and throws an {@link IllegalStateException}.
 */
public final class Section {
  private final Value map;
  private final KeySet keys;

  /** The declared keys that an unknown key was probably meant to be. */
  private final Set<String> misspelt = new HashSet<>();

  private Section(Value map, KeySet keys) {
    this.map = map;
    this.keys = keys;
  }

  /** The type of a key that has these keys below it. */
  public static ValueType<Section> of(KeySet keys) {
    return ValueType.of(keys.shape(), value -> open(value, keys));
  }

  /** Opens a map. A key with nothing under it is an empty map. */
  public static Optional<Section> open(Value value, KeySet keys) {
    Value map = keys.mainKey().map(value::expandedTo).orElse(value);
    if (!map.readsAsMap()) {
      return Optional.empty();
    }
    Section section = new Section(map, keys);
    section.checkWrittenKeys();
    section.checkMissingKeys();
    return Optional.of(section);
  }

  /** Like {@link #open}, but an absent or invalid map gives the default of every key. */
  public static Section openOrDefaults(Value value, KeySet keys) {
    return open(value, keys).orElseGet(() -> new Section(value, keys));
  }

  public Place place() {
    return map.place();
  }

  /** Reads a key as it is declared. */
  public <T> T get(Key<T> key) {
    return key.read(value(key));
  }

  /** What is written under a key, to report a problem there. */
  public Value value(Key<?> key) {
    return map.member(keys.declared(key).name());
  }

  /** Whether a key is written, even if its value is invalid. */
  public boolean has(Key<?> key) {
    return value(key).isPresent();
  }

  /** The entries whose keys are not declared, for a {@link KeySet#withOthers} that allows them. */
  public List<Value.Entry> otherEntries() {
    return map.entries().stream().filter(entry -> !keys.names().contains(entry.name())).toList();
  }

  /**
   * Reports a problem that is caused by the absence of some keys. It is left out if one of them is
   * there but misspelt, since the spelling is then the only mistake.
   */
  public void reportMissing(Place place, String message, Key<?>... absent) {
    reportMissing(place, message, Stream.of(absent).map(Key::name).toList());
  }

  /** Reports a written key as unknown, where it is valid only without another one. */
  public void reportAsUnknown(Key<?> key) {
    List<String> valid = keys.names().stream().filter(name -> !name.equals(key.name())).toList();
    map.entries().stream()
        .filter(entry -> entry.name().equals(key.name()))
        .forEach(entry -> entry.key().isAmong("key", entry.name(), valid));
  }

  private void reportMissing(Place place, String message, List<String> absent) {
    if (absent.stream().noneMatch(misspelt::contains)) {
      map.report(place, message);
    }
  }

  private void checkWrittenKeys() {
    List<String> names = keys.names();
    for (Value.Entry entry : map.entries()) {
      if (!keys.allowsOthers() && !entry.key().isAmong("key", entry.name(), names)) {
        NearestName.to(entry.name(), names).ifPresent(misspelt::add);
      }
    }
    keys.keys().forEach(key -> key.refusal().ifPresent(value(key)::refuse));
  }

  private void checkMissingKeys() {
    for (Key<?> key : keys.keys()) {
      if (key.declaration().required() && !has(key)) {
        reportMissing(place(), map.label() + " needs \"" + key.name() + "\"", key);
      }
    }
    keys.choices().forEach(this::check);
  }

  private void check(ValueShape.Choice choice) {
    List<Value> written =
        choice.names().stream().map(map::member).filter(Value::isPresent).toList();
    boolean tooMany = choice.exclusive() && written.size() > 1;
    if (tooMany && choice.ifSeveral() != null) {
      written.get(written.size() - 1).report(choice.ifSeveral());
    } else if (tooMany || written.isEmpty()) {
      reportMissing(place(), choice.message().replace("%s", map.label()), choice.names());
    }
  }
}
