package io.sluice.internal.process.file;

import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A piece of YAML with its position. */
public sealed interface YamlNode {
  Place place();

  /** The literal text, so that {@code NO} and {@code 010} stay what they are. */
  record Scalar(Place place, String text, boolean quoted) implements YamlNode {
    public boolean isOmitted() {
      return !quoted && text.isEmpty();
    }
  }

  record Sequence(Place place, List<YamlNode> items) implements YamlNode {}

  record Member(Scalar key, YamlNode value) {}

  record Mapping(Place place, List<Member> members) implements YamlNode {

    /** Reports a repeated key, and keeps its first value. */
    public static Mapping of(Place place, List<Member> members, Problems problems) {
      Map<String, Place> seen = new HashMap<>();
      List<Member> distinct = new ArrayList<>();
      for (Member member : members) {
        Scalar key = member.key();
        Place first = seen.putIfAbsent(key.text(), key.place());
        if (first == null) {
          distinct.add(member);
        } else {
          problems.add(
              key.place(),
              "\"" + key.text() + "\" is repeated; it first stands on line " + first.line());
        }
      }
      return new Mapping(place, distinct);
    }

    public Optional<YamlNode> get(String key) {
      return members.stream()
          .filter(member -> member.key().text().equals(key))
          .map(Member::value)
          .findFirst();
    }

    public Mapping without(String key) {
      return new Mapping(
          place, members.stream().filter(member -> !member.key().text().equals(key)).toList());
    }
  }

  /** A value whose mistake has been reported already. Readers skip it without a further message. */
  record Broken(Place place) implements YamlNode {}
}
