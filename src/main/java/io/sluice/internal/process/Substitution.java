package io.sluice.internal.process;

import io.sluice.internal.process.Node.Broken;
import io.sluice.internal.process.Node.Mapping;
import io.sluice.internal.process.Node.Member;
import io.sluice.internal.process.Node.Scalar;
import io.sluice.internal.process.Node.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Resolves the placeholders in parsed YAML. Doing so after parsing means that no value can change
 * the file's structure, whatever characters it has.
 */
record Substitution(Placeholders placeholders, Problems problems) {

  Node in(Node node) {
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
      // What stands under a key such as "password" is never repeated.
      Node value =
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

  private Node inText(Scalar scalar, boolean mayBeRepeated) {
    Place place = scalar.place();
    List<String> secrets = new ArrayList<>();
    Optional<String> resolved =
        placeholders.resolve(new Located(scalar.text(), place), problems, secrets);
    if (mayBeRepeated) {
      resolved.ifPresent(text -> secrets.forEach(secret -> Secrets.learnWithin(text, secret)));
    }
    return resolved
        .<Node>map(text -> new Scalar(place, text, scalar.quoted() || !text.equals(scalar.text())))
        .orElseGet(() -> new Broken(place));
  }
}
