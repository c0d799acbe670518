package io.sluice.bapi;

import io.sluice.rule.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What has come of a request that was sent.
 *
 * @param status posted, refused or unknown
 * @param response for people
 */
record Outcome(CallStatus status, String response) {
  private static final int LONGEST = 4000;
  private static final Set<String> HARMLESS = Set.of("", "S", "I", "W");

  Outcome {
    response = Excerpt.cut(response, LONGEST);
  }

  static Outcome unknown(String reason) {
    return new Outcome(CallStatus.UNKNOWN, reason);
  }

  static Outcome refused(String reason) {
    return new Outcome(CallStatus.REFUSED, reason);
  }

  /**
   * Judges the rows of {@code RETURN}: any letter but S, I and W is a refusal.
   *
   * @param exports the other values of the answer, such as a document's number
   */
  static Outcome of(List<Map<String, String>> returned, Map<String, String> exports) {
    List<String> parts = new ArrayList<>();
    returned.stream().filter(Outcome::fails).map(Outcome::text).forEach(parts::add);
    boolean refused = !parts.isEmpty();
    returned.stream().filter(row -> !fails(row)).map(Outcome::text).forEach(parts::add);
    exports.forEach((name, value) -> parts.add(value.isEmpty() ? "" : name + "=" + value));
    parts.removeIf(String::isEmpty);
    return new Outcome(refused ? CallStatus.REFUSED : CallStatus.POSTED, String.join("; ", parts));
  }

  private static boolean fails(Map<String, String> row) {
    return !HARMLESS.contains(row.getOrDefault("TYPE", ""));
  }

  /** Such as {@code E ZBT 007 Period closed}. */
  private static String text(Map<String, String> row) {
    return Stream.of("TYPE", "ID", "CODE", "NUMBER", "MESSAGE")
        .map(field -> row.getOrDefault(field, ""))
        .filter(value -> !value.matches("0*"))
        .collect(Collectors.joining(" "));
  }
}
