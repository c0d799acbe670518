package io.sluice.internal.process.reader;

import io.sluice.internal.process.file.YamlNode;
import io.sluice.internal.process.file.YamlNode.Mapping;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A process whose name is known, and whose keys are yet to be read.
 *
 * @param family the name of its file, which all parameter sets share
 * @param content its keys with placeholders resolved; null unless it is enabled and readable
 */
public record DiscoveredProcess(
    String family, @Nullable String set, Place place, boolean disabled, @Nullable Mapping content) {

  static DiscoveredProcess unreadable(String family, @Nullable String set, Place place) {
    return new DiscoveredProcess(family, set, place, false, null);
  }

  public String name() {
    return inSet(family);
  }

  /** What another file's process is called in this one's parameter set. */
  String inSet(String otherFamily) {
    return set == null ? otherFamily : otherFamily + "-" + set;
  }

  /** One that has no file, and so nothing but its kind. */
  public static DiscoveredProcess implied(Located name, String kind) {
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

  /** Unknown while it is disabled or unreadable. */
  Optional<String> kind() {
    return Optional.ofNullable(content)
        .flatMap(keys -> keys.get(ProcessKeys.KIND))
        .map(node -> node instanceof YamlNode.Scalar kind ? kind.text().strip() : null);
  }

  boolean isUnreadable() {
    return !disabled && content == null;
  }
}
