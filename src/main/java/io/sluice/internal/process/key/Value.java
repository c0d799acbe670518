package io.sluice.internal.process.key;

import io.sluice.internal.process.file.YamlNode;
import io.sluice.internal.process.file.YamlNode.Broken;
import io.sluice.internal.process.file.YamlNode.Mapping;
import io.sluice.internal.process.file.YamlNode.Member;
import io.sluice.internal.process.file.YamlNode.Scalar;
import io.sluice.internal.process.file.YamlNode.Sequence;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.problem.Secrets;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What is written under a key, with its position. It also exists for a key that is not written.
 *
 * <p>Every method that reads it returns nothing if it is absent or invalid, and reports an invalid
 * one as a problem. A reader therefore carries on after a mistake, and the user sees all at once.
 */
public final class Value {
  /** An entry of a map whose keys the user chooses. {@code name} is the key as it is written. */
  public record Entry(String name, Value key, Value value) {}

  private final String label;
  private final @Nullable YamlNode node;
  private final Place place;
  private final Problems problems;

  private Value(String label, @Nullable YamlNode node, Place placeIfAbsent, Problems problems) {
    this.label = label;
    this.node = node;
    this.place = node == null ? placeIfAbsent : node.place();
    this.problems = problems;
  }

  /** A piece of YAML that messages call {@code label}. */
  public static Value of(String label, YamlNode node, Problems problems) {
    return new Value(label, node, node.place(), problems);
  }

  /** A text from elsewhere, such as a setting. A null text gives an absent value. */
  public static Value ofText(String label, @Nullable String text, Place place, Problems problems) {
    return new Value(label, text == null ? null : new Scalar(place, text, true), place, problems);
  }

  /** Its position or, if it is absent, that of the map which lacks it. */
  public Place place() {
    return place;
  }

  /** Whether the key is written, even if its value is invalid. */
  public boolean isPresent() {
    return node != null;
  }

  public boolean isMap() {
    return node instanceof Mapping;
  }

  /** Whether other YAML tools would read it as null. */
  public boolean looksNull() {
    return node instanceof Scalar scalar
        && !scalar.quoted()
        && scalar.text().matches("~|null|Null|NULL");
  }

  /** The text as written, which may be empty or blank if it is quoted. */
  public Optional<String> literal() {
    if (node instanceof Scalar scalar && !scalar.isOmitted()) {
      // Only "password" marks a secret here: "token" may be a column, and its value a type.
      Secrets.learn(label.equals("password") ? label : "", scalar.text());
      return Optional.of(scalar.text());
    }
    expected("a single value");
    return Optional.empty();
  }

  /** A text that is not blank, without the space around it. */
  public Optional<String> text() {
    Optional<String> text = literal().map(String::strip);
    if (text.filter(String::isEmpty).isPresent()) {
      report(label + " is empty");
      return Optional.empty();
    }
    return text;
  }

  /** Parses the text. An {@link IllegalArgumentException} of the parser becomes a problem. */
  public <T> Optional<T> as(Function<String, T> parser) {
    return text().flatMap(text -> convert(text, parser));
  }

  public Optional<Located> located() {
    return located(UnaryOperator.identity());
  }

  public Optional<Located> located(UnaryOperator<String> parser) {
    return as(parser).map(text -> new Located(text, place));
  }

  /** The items of a list. Any other value is a list of one. */
  public List<Value> items() {
    if (node instanceof Sequence sequence) {
      return sequence.items().stream().map(item -> of(label, item, problems)).toList();
    }
    return isPresent() ? List.of(this) : List.of();
  }

  /** Reads each item, and leaves out the invalid ones. */
  public <T> List<T> each(Function<Value, Optional<T>> reader) {
    return items().stream().map(reader).flatMap(Optional::stream).toList();
  }

  /** The entries of a map whose keys the user chooses, such as {@code columns}. */
  public List<Entry> entries() {
    return readsAsMap() && node instanceof Mapping mapping
        ? mapping.members().stream().map(this::entry).toList()
        : List.of();
  }

  /** Like {@link #entries()}, and reports the message if the map is written but empty. */
  public List<Entry> entries(String messageIfEmpty) {
    List<Entry> entries = entries();
    if (entries.isEmpty() && readsAsMap()) {
      report(messageIfEmpty);
    }
    return entries;
  }

  /** The value under a key, for a reader that must see it to know which other keys are valid. */
  public Value member(String key) {
    YamlNode member = node instanceof Mapping mapping ? mapping.get(key).orElse(null) : null;
    return new Value(key, member, place, problems);
  }

  /** Reports a problem at this value. */
  public void report(String message) {
    report(place, message);
  }

  /** Reports a problem if the key is written at all. */
  public void refuse(String message) {
    if (isPresent()) {
      report(message);
    }
  }

  /** Whether a name is among the valid ones. If not, reports that here with the nearest one. */
  public boolean isAmong(String what, String name, Collection<String> valid) {
    if (!valid.contains(name)) {
      problems.unknown(place, what, name, valid);
    }
    return valid.contains(name);
  }

  String label() {
    return label;
  }

  void report(Place at, String message) {
    problems.add(at, message);
  }

  <A, T> Optional<T> convert(A from, Function<A, T> converter) {
    try {
      return Optional.of(converter.apply(from));
    } catch (IllegalArgumentException e) {
      report(label + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  /** Whether it is a map or a key with nothing under it. Reports any other written value. */
  boolean readsAsMap() {
    if (isMap() || (node instanceof Scalar scalar && scalar.isOmitted())) {
      return true;
    }
    expected("keys with values");
    return false;
  }

  /** Turns a single value into a map that has it under the given key. */
  Value expandedTo(String key) {
    if (node instanceof Scalar scalar && !scalar.isOmitted()) {
      Member only = new Member(new Scalar(place, key, false), scalar);
      return of(label, new Mapping(place, List.of(only)), problems);
    }
    return this;
  }

  private Entry entry(Member member) {
    String name = member.key().text();
    return new Entry(name, of(label, member.key(), problems), of(name, member.value(), problems));
  }

  private void expected(String shape) {
    if (node instanceof Scalar scalar && scalar.isOmitted()) {
      report(label + " has no value");
    } else if (node != null && !(node instanceof Broken)) {
      String found = isMap() ? "keys" : node instanceof Sequence ? "a list" : "a single value";
      report(label + " takes " + shape + ", not " + found);
    }
  }
}
