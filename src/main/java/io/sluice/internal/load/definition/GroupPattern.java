package io.sluice.internal.load.definition;

import io.sluice.internal.process.value.Scalars;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A regular expression with named groups. Their names may have underscores, as those of columns do.
 *
 * @param written as the process file has it
 * @param groups the names that the pattern knows them by
 */
record GroupPattern(String written, Pattern pattern, List<String> groups) {
  private static final Pattern GROUP = Pattern.compile("(?<!\\\\)\\(\\?P?<(\\w+)>");

  /** Throws an {@link IllegalArgumentException} for a faulty expression. */
  static GroupPattern parse(String regex) {
    List<String> groups = GROUP.matcher(regex).results().map(it -> javaName(it.group(1))).toList();
    String plain = GROUP.matcher(regex).replaceAll(it -> "(?<" + javaName(it.group(1)) + ">");
    try {
      return new GroupPattern(regex, Pattern.compile(plain), groups);
    } catch (PatternSyntaxException e) {
      throw Scalars.refusal(regex, "a regular expression: " + e.getDescription());
    }
  }

  /** The group of that name, in any letter case. */
  Optional<String> find(String name) {
    String wanted = javaName(name);
    return groups.contains(wanted)
        ? Optional.of(wanted)
        : groups.stream().filter(wanted::equalsIgnoreCase).findFirst();
  }

  /** Java allows no underscore in the name of a group. */
  private static String javaName(String name) {
    return name.replace("_", "");
  }
}
