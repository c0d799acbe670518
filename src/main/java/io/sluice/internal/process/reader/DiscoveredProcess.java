package io.sluice.internal.process.reader;

import io.sluice.internal.process.file.YamlNode;
import io.sluice.internal.process.file.YamlNode.Mapping;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A process whose name is known, but whose keys have not been read yet.
 *
 * @param family the name of its file, which all parameter sets share
 * @param content its keys with placeholders resolved; null unless it is enabled and readable
 */
record DiscoveredProcess(
    String family, @Nullable String set, Place place, boolean disabled, @Nullable Mapping content) {

  static DiscoveredProcess unreadable(String family, @Nullable String set, Place place) {
    return new DiscoveredProcess(family, set, place, false, null);
  }

  String name() {
    return inSet(family);
  }

  /** What another file's process is called in this one's parameter set. */
  String inSet(String otherFamily) {
    return set == null ? otherFamily : otherFamily + "-" + set;
  }

  /** A process without a file. It has only the key {@code kind}. */
  static DiscoveredProcess implied(Located name, String kind) {
    Place place = name.place();
    YamlNode.Member only =
        new YamlNode.Member(
            new YamlNode.Scalar(place, ProcessKeys.KIND, false),
            new YamlNode.Scalar(place, kind, false));
    return new DiscoveredProcess(
        name.text(), null, place, false, new Mapping(place, List.of(only)));
  }

  boolean isCalled(String name) {
    return family.equals(name) || name().equals(name);
  }

  /** The written kind. Empty if the process is disabled or unreadable. */
  Optional<String> kind() {
    return Optional.ofNullable(content)
        .flatMap(keys -> keys.get(ProcessKeys.KIND))
        .map(node -> node instanceof YamlNode.Scalar kind ? kind.text().strip() : null);
  }

  boolean isUnreadable() {
    return !disabled && content == null;
  }
}
