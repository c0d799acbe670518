package io.sluice.internal.process;

import io.sluice.internal.process.value.Scalars;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pattern of the name of a marker file, whose arrival says that a data file is complete. */
public final class MarkerPattern {

  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?<name>\\$\\{file:name}|\\{name}|^FILE(?=\\.))|\\$\\{file:name\\.noext}|\\{base}|\\*");

  private final String pattern;
  private final Pattern shape;

  /** Throws an {@link IllegalArgumentException} for a faulty pattern. */
  public MarkerPattern(String pattern) {
    String fixed = VARIABLE.matcher(pattern).replaceAll("");
    if (fixed.isEmpty() || fixed.matches("(?s).*[{}?/\\\\].*")) {
      throw Scalars.refusal(pattern, "a marker's name such as {name}.done, {base}.ok or READY");
    }
    this.pattern = pattern;
    this.shape =
        Pattern.compile(
            Stream.of(VARIABLE.split(pattern, -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".+")),
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  String of(String fileName) {
    int dot = fileName.lastIndexOf('.');
    String base = dot > 0 ? fileName.substring(0, dot) : fileName;
    Matcher variable = VARIABLE.matcher(pattern);
    return variable.replaceAll(
        found -> Matcher.quoteReplacement(variable.group("name") == null ? base : fileName));
  }

  boolean fits(String fileName) {
    return shape.matcher(fileName).matches();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
