package io.sluice.internal.draft;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes YAML scalars, lists and comments. A draft needs comments, which a YAML mapper does not
 * write.
 */
final class DraftYaml {
  private static final Pattern PLAIN =
      Pattern.compile("(?i)(?!(null|true|false|yes|no|on|off|y|n)$)[a-z][\\w./-]*");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Cn}\\p{Z}&&[^ ]]");

  private DraftYaml() {}

  static String scalar(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    if (text.contains("\\") && !UNPRINTABLE.matcher(text).find()) {
      return "'" + text.replace("'", "''") + "'";
    }
    String escaped =
        text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\t", "\\t").replace("\n", "\\n");
    return '"'
        + UNPRINTABLE
            .matcher(escaped)
            .replaceAll(found -> Matcher.quoteReplacement(escape(found.group())))
        + '"';
  }

  private static String escape(String character) {
    int code = character.codePointAt(0);
    return Character.isBmpCodePoint(code) ? "\\u%04X".formatted(code) : "\\U%08X".formatted(code);
  }

  static String list(List<String> texts) {
    return texts.stream().map(DraftYaml::scalar).collect(Collectors.joining(", ", "[", "]"));
  }

  static String comment(String text) {
    return "# " + UNPRINTABLE.matcher(text).replaceAll(" ");
  }
}
