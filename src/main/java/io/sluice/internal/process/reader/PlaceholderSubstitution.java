package io.sluice.internal.process.reader;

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
import io.sluice.internal.process.settings.Placeholders;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Resolves the placeholders in parsed YAML. Doing so after parsing means that no value can change
 * the file's structure, whatever characters it has.
 */
record PlaceholderSubstitution(Placeholders placeholders, Problems problems) {

  YamlNode in(YamlNode node) {
    if (node instanceof Mapping mapping) {
      Mapping resolved = inMembers(mapping);
      boolean complete = resolved.members().size() == mapping.members().size();
      return complete ? resolved : new Broken(node.place());
    }
    if (node instanceof Sequence sequence) {
      return new Sequence(node.place(), sequence.items().stream().map(this::in).toList());
    }
    return node instanceof Scalar scalar && !scalar.isOmitted() ? inText(scalar, true) : node;
  }

  Mapping inMembers(Mapping mapping) {
    List<Member> members = new ArrayList<>();
    for (Member member : mapping.members()) {
      // What stands under a key such as "password" is never shown in a message.
      YamlNode value =
          member.value() instanceof Scalar scalar
                  && !scalar.isOmitted()
                  && Secrets.isNamed(member.key().text())
              ? inText(scalar, false)
              : in(member.value());
      if (in(member.key()) instanceof Scalar key) {
        members.add(new Member(key, value));
      }
    }
    return Mapping.of(mapping.place(), members, problems);
  }

  private YamlNode inText(Scalar scalar, boolean mayBeRepeated) {
    Place place = scalar.place();
    List<String> secrets = new ArrayList<>();
    Optional<String> resolved =
        placeholders.resolve(new Located(scalar.text(), place), problems, secrets);
    if (mayBeRepeated) {
      resolved.ifPresent(text -> secrets.forEach(secret -> Secrets.learnWithin(text, secret)));
    }
    return resolved
        .<YamlNode>map(
            text -> new Scalar(place, text, scalar.quoted() || !text.equals(scalar.text())))
        .orElseGet(() -> new Broken(place));
  }
}
