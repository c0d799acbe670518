package io.sluice.internal.process.key;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that may stand together in one map of a process file. Immutable. */
public final class KeySet {
  private final Map<String, Key<?>> keys = new LinkedHashMap<>();
  private final List<ValueShape.Choice> choices = new ArrayList<>();
  private @Nullable String name;
  private @Nullable Key<?> mainKey;
  private @Nullable ValueShape others;

  private KeySet() {}

  public static KeySet of(Key<?>... keys) {
    return new KeySet().with(keys);
  }

  /** These keys and further ones. A key replaces one of the same name. */
  public KeySet with(Key<?>... further) {
    KeySet copy = copy();
    for (Key<?> key : further) {
      copy.keys.put(key.name(), key);
    }
    return copy;
  }

  /** Gives these keys a definition of that name in the JSON Schema, in place of copies. */
  public KeySet named(String definition) {
    KeySet copy = copy();
    copy.name = definition;
    return copy;
  }

  /** Lets a single value stand for a map with only this key, as {@code file: a.csv} does. */
  public KeySet shortFor(Key<?> key) {
    KeySet copy = copy();
    copy.mainKey = declared(key);
    return copy;
  }

  /** Allows further keys that the user chooses. A section lists them apart. */
  public KeySet withOthers(ValueShape values) {
    KeySet copy = copy();
    copy.others = values;
    return copy;
  }

  /** Reports the message if none of the keys is written. {@code %s} is the name of the map. */
  public KeySet atLeastOneOf(String message, Key<?>... alternatives) {
    return withChoice(message, false, null, alternatives);
  }

  /** Reports the message unless exactly one of the keys is written. */
  public KeySet exactlyOneOf(String message, Key<?>... alternatives) {
    return withChoice(message, true, null, alternatives);
  }

  /** The same for two keys, with a message of its own if both are written. */
  public KeySet eitherOr(Key<?> first, Key<?> second, String ifNone, String ifBoth) {
    return withChoice(ifNone, true, ifBoth, first, second);
  }

  /** What may be written, including the short form. */
  public ValueShape shape() {
    return mainKey == null
        ? mapShape()
        : ValueShape.anyOf(mainKey.declaration().shape(), mapShape());
  }

  /** What may be written as a map. The keys that are refused are left out. */
  public ValueShape.Keys mapShape() {
    List<ValueShape.Member> members =
        keys().stream().filter(key -> key.refusal().isEmpty()).map(Key::declaration).toList();
    return new ValueShape.Keys(name, members, List.copyOf(choices), others);
  }

  public List<Key<?>> keys() {
    return List.copyOf(keys.values());
  }

  List<String> names() {
    return List.copyOf(keys.keySet());
  }

  List<ValueShape.Choice> choices() {
    return choices;
  }

  Optional<String> mainKey() {
    return Optional.ofNullable(mainKey).map(Key::name);
  }

  boolean allowsOthers() {
    return others != null;
  }

  /** Returns the key, or throws if none of these has its name and its shape. */
  <T> Key<T> declared(Key<T> key) {
    Key<?> own = keys.get(key.name());
    if (own == null || !Objects.equals(own.declaration().shape(), key.declaration().shape())) {
      throw new IllegalStateException("\"" + key.name() + "\" is not declared among " + names());
    }
    return key;
  }

  private KeySet withChoice(
      String ifNone, boolean exclusive, @Nullable String ifSeveral, Key<?>... alternatives) {
    KeySet copy = copy();
    List<String> names = Stream.of(alternatives).map(key -> declared(key).name()).toList();
    copy.choices.add(new ValueShape.Choice(names, exclusive, ifNone, ifSeveral));
    return copy;
  }

  private KeySet copy() {
    KeySet copy = new KeySet();
    copy.keys.putAll(keys);
    copy.choices.addAll(choices);
    copy.name = name;
    copy.mainKey = mainKey;
    copy.others = others;
    return copy;
  }
}
