package io.sluice.internal.process.key;

import io.sluice.internal.process.file.YamlNode;
import io.sluice.internal.process.file.YamlNode.Broken;
import io.sluice.internal.process.file.YamlNode.Mapping;
import io.sluice.internal.process.file.YamlNode.Scalar;
import io.sluice.internal.process.file.YamlNode.Sequence;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.process.value.Scalars;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands under a key of a process file, if anything does.
 *
 * <p>Every way to read it gives nothing both when it is absent and when it is faulty, and reports
 * the fault by itself. So a reader states what it wants and its default, and carries on: {@code
 * section.get("trim").flag().orElse(true)}.
 */
public final class Value {
  private final String label;
  private final @Nullable YamlNode node;
  private final Place place;
  private final ReadContext reading;
  private @Nullable Section section;

  Value(String label, @Nullable YamlNode node, Place fallback, ReadContext reading) {
    this.label = label;
    this.node = node;
    this.place = node == null ? fallback : node.place();
    this.reading = reading;
  }

  /** Where it stands or, if it is absent, where its section does. */
  public Place place() {
    return place;
  }

  /** Whether the key is written, be its value sound or not. */
  public boolean isPresent() {
    return node != null;
  }

  /** Whether it has keys, for values that have a short and a long form. */
  public boolean isSection() {
    return node instanceof Mapping;
  }

  /** Whether it is what other YAML tools read as null. */
  public boolean looksNull() {
    return node instanceof Scalar scalar
        && !scalar.quoted()
        && scalar.text().matches("~|null|Null|NULL");
  }

  /** The text as written, which may be empty or blank if it is quoted. */
  public Optional<String> literal() {
    if (node instanceof Scalar scalar && !scalar.isOmitted()) {
      // A key such as "token" may as well be a column, and its value a column's name.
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

  /** The text through a parser, whose {@link IllegalArgumentException} is reported. */
  public <T> Optional<T> as(Function<String, T> parser) {
    try {
      return text().map(parser);
    } catch (IllegalArgumentException e) {
      report(label + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  public Optional<Located> located() {
    return located(UnaryOperator.identity());
  }

  public Optional<Located> located(UnaryOperator<String> parser) {
    return as(parser).map(text -> new Located(text, place));
  }

  public Optional<Boolean> flag() {
    return as(Scalars::flag);
  }

  /** One of some lower-case words, in any letter case. */
  public Optional<String> oneOf(String... words) {
    return text()
        .map(text -> text.toLowerCase(Locale.ROOT))
        .filter(word -> isAmong(label, word, List.of(words)));
  }

  /** The constant of that name. */
  public <E extends Enum<E>> Optional<E> oneOf(Class<E> type) {
    Stream<String> names = Stream.of(type.getEnumConstants()).map(Enum::name);
    return oneOf(names.map(name -> name.toLowerCase(Locale.ROOT)).toArray(String[]::new))
        .map(word -> Enum.valueOf(type, word.toUpperCase(Locale.ROOT)));
  }

  /** The one enabled process that it names, in the reader's own parameter set if it has one. */
  public Optional<Located> process() {
    return located().flatMap(name -> reading.roster().one(name, reading.candidate()));
  }

  /** The enabled processes that it names, where a file's name may stand for all its sets. */
  public List<Located> processes() {
    return each(Value::located).stream()
        .flatMap(name -> reading.roster().all(name, reading.candidate()).stream())
        .toList();
  }

  /** The items of a list; anything else is a list of one. */
  public List<Value> items() {
    if (node instanceof Sequence sequence) {
      return sequence.items().stream().map(item -> new Value(label, item, place, reading)).toList();
    }
    return isPresent() ? List.of(this) : List.of();
  }

  /** What a reader makes of each item, less the faulty ones. */
  public <T> List<T> each(Function<Value, Optional<T>> reader) {
    return items().stream().map(reader).flatMap(Optional::stream).toList();
  }

  /** Its keys and values. A key with nothing under it is an empty section. */
  public Optional<Section> section() {
    if (section == null) {
      if (node instanceof Mapping mapping) {
        section = reading.open(label, mapping);
      } else if (node instanceof Scalar scalar && scalar.isOmitted()) {
        section = reading.open(label, new Mapping(place, List.of()));
      } else {
        expected("keys with values");
      }
    }
    return Optional.ofNullable(section);
  }

  /** Like {@link #section()}, where a bare value is short for a section with only that key. */
  public Optional<Section> section(String mainKey) {
    if (section == null && node instanceof Scalar scalar && !scalar.isOmitted()) {
      YamlNode.Member only = new YamlNode.Member(new Scalar(place, mainKey, false), scalar);
      section = reading.open(label, new Mapping(place, List.of(only)));
    }
    return section();
  }

  /** The entries of a section whose keys the user chooses, such as {@code columns}. */
  public List<Section.Entry> entries() {
    return section().map(Section::entries).orElse(List.of());
  }

  /** Reports a problem at this value. */
  public void report(String message) {
    reading.problems().add(place, message);
  }

  /** Reports a problem if the key is written at all. */
  public void refuse(String message) {
    if (isPresent()) {
      report(message);
    }
  }

  /** Whether a name is valid; if not, that is reported here with the nearest one. */
  public boolean isAmong(String what, String name, Collection<String> valid) {
    if (!valid.contains(name)) {
      reading.problems().unknown(place, what, name, valid);
    }
    return valid.contains(name);
  }

  private void expected(String shape) {
    if (node instanceof Scalar scalar && scalar.isOmitted()) {
      report(label + " has no value");
    } else if (node != null && !(node instanceof Broken)) {
      String found = isSection() ? "keys" : node instanceof Sequence ? "a list" : "a single value";
      report(label + " takes " + shape + ", not " + found);
    }
  }
}
