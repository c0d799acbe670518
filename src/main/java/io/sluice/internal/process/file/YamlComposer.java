package io.sluice.internal.process.file;

import io.sluice.internal.process.file.YamlNode.Broken;
import io.sluice.internal.process.file.YamlNode.Mapping;
import io.sluice.internal.process.file.YamlNode.Member;
import io.sluice.internal.process.file.YamlNode.Scalar;
import io.sluice.internal.process.file.YamlNode.Sequence;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds nodes from the parser's events, and reports common mistakes that are still valid YAML. */
final class YamlComposer {
  static final String QUOTE_PLACEHOLDER = "Put a value with a placeholder in quotes: \"{{name}}\".";
  private static final int MOST_NODES = 200_000;

  private record Anchored(YamlNode node, int size) {}

  private final String file;
  private final Iterator<Event> events;
  private final Problems problems;
  private final int mostLevels;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int nodes;

  YamlComposer(String file, Iterator<Event> events, Problems problems, int mostLevels) {
    this.mostLevels = mostLevels;
    this.file = file;
    this.events = events;
    this.problems = problems;
  }

  /** The file's one document; an omitted scalar if it has none. */
  YamlNode document() {
    List<YamlNode> documents = new ArrayList<>();
    while (events.hasNext()) {
      if (events.next() instanceof NodeEvent start) {
        documents.add(node(start, 0));
      }
    }
    documents.removeIf(document -> document instanceof Scalar scalar && scalar.isOmitted());
    if (documents.size() > 1) {
      problems.add(documents.get(1).place(), "a second document starts here; a file has only one");
    }
    return documents.isEmpty() ? new Scalar(new Place(file, 1, 1), "", false) : documents.get(0);
  }

  static Place placeOf(String file, Optional<Mark> mark) {
    return mark.map(at -> new Place(file, at.getLine() + 1, at.getColumn() + 1))
        .orElseGet(() -> new Place(file, 1, 1));
  }

  private YamlNode node(NodeEvent event, int level) {
    int before = nodes++;
    if (nodes > MOST_NODES || level > mostLevels) {
      throw new YamlEngineException("it nests too deep, or its aliases repeat too much");
    }
    Place place = placeOf(file, event.getStartMark());
    if (event instanceof AliasEvent alias) {
      return aliased(alias.getAlias().getValue(), place);
    }
    YamlNode node = content(event, place, level);
    event.getAnchor().ifPresent(a -> anchors.put(a.getValue(), new Anchored(node, nodes - before)));
    return node;
  }

  private YamlNode content(NodeEvent event, Place place, int level) {
    if (event instanceof ScalarEvent scalar) {
      return scalar.getTag().filter(tag -> tag.startsWith("!")).isPresent()
          ? broken(place, "a value that starts with ! needs quotes")
          : new Scalar(place, scalar.getValue(), !scalar.isPlain());
    }
    List<YamlNode> children = new ArrayList<>();
    for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
      children.add(node((NodeEvent) next, level + 1));
    }
    return event instanceof SequenceStartEvent
        ? new Sequence(place, children)
        : mapping(place, children);
  }

  private YamlNode aliased(String name, Place place) {
    Anchored anchored = anchors.get(name);
    if (anchored == null) {
      return broken(
          place, "there is no anchor &" + name + ". A text that starts with * needs quotes.");
    }
    nodes += anchored.size();
    return anchored.node();
  }

  private YamlNode mapping(Place place, List<YamlNode> keysAndValues) {
    List<Member> members = new ArrayList<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      if (!(keysAndValues.get(i) instanceof Scalar key)) {
        return broken(place, "YAML reads {{ as two nested maps. " + QUOTE_PLACEHOLDER);
      }
      add(members, new Member(key, keysAndValues.get(i + 1)));
    }
    return merged(Mapping.of(place, members, problems));
  }

  /** Within braces a comma ends a value, so {@code decimal(18,2)} leaves a key {@code 2)}. */
  private void add(List<Member> members, Member member) {
    int last = members.size() - 1;
    if (last >= 0
        && members.get(last).value() instanceof Scalar head
        && member.value() instanceof Scalar value
        && value.isOmitted()
        && hasOpenBracket(head)) {
      problems.add(head.place(), "a value with a comma needs quotes inside {…}");
      Scalar whole = new Scalar(head.place(), head.text() + "," + member.key().text(), false);
      members.set(last, new Member(members.get(last).key(), whole));
    } else {
      members.add(member);
    }
  }

  private static boolean hasOpenBracket(Scalar scalar) {
    String text = scalar.text();
    return !scalar.quoted() && text.replace(")", "").length() > text.replace("(", "").length();
  }

  /** Applies {@code <<: *anchor} in its place, since the order of columns can matter. */
  private Mapping merged(Mapping mapping) {
    List<Member> members = new ArrayList<>();
    for (Member member : mapping.members()) {
      if (member.key().text().equals("<<") && !member.key().quoted()) {
        inherited(member.value()).stream()
            .filter(other -> mapping.get(other.key().text()).isEmpty())
            .filter(
                other -> new Mapping(mapping.place(), members).get(other.key().text()).isEmpty())
            .forEachOrdered(members::add);
      } else {
        members.add(member);
      }
    }
    return new Mapping(mapping.place(), members);
  }

  private List<Member> inherited(YamlNode source) {
    if (source instanceof Mapping mapping) {
      return mapping.members();
    }
    if (source instanceof Sequence sequence) {
      return sequence.items().stream().flatMap(item -> inherited(item).stream()).toList();
    }
    if (source instanceof Scalar) {
      problems.add(source.place(), "<< takes a map, or a list of maps");
    }
    return List.of();
  }

  private YamlNode broken(Place place, String message) {
    problems.add(place, message);
    return new Broken(place);
  }
}
