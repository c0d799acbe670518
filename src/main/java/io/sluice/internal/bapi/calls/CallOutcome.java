package io.sluice.internal.bapi.calls;

import io.sluice.internal.rule.row.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What has come of a request that was sent.
 *
 * @param status posted, refused or unknown
 * @param response for people
 */
public record CallOutcome(CallStatus status, String response) {
  private static final int LONGEST = 4000;
  private static final Set<String> HARMLESS = Set.of("", "S", "I", "W");
  private static final Pattern EXPORT = Pattern.compile("(?s)([^\\s=]+)=(.*)");

  /** The initial values of SAP's types, and their like. */
  private static final String INITIAL = "(?i)[0\\s.:-]*|false|no?";

  /** A standard BAPI gives "$" for the number of a document that it has not posted. */
  private static final Pattern NO_RESULT = Pattern.compile(INITIAL + "|[$EA]|error|failed");

  /** Parameters that a function fills when it fails. */
  private static final Pattern ABOUT_FAILURE =
      Pattern.compile("(?i).*(ERR|FAIL|SUBRC).*|OBJ_(TYPE|SYS)|(.*[_.])?(RC|RET(URN)?_?CODE)");

  /** Parameters with a text for people, which is as often about a failure. */
  private static final Pattern MESSAGE = Pattern.compile("(?i)(.*[_.])?(MESSAGE|MSG|TEXT)");

  /** Some functions tell of the new document only in a text. */
  private static final Pattern POSTING_NOTICE =
      Pattern.compile(
          "(?is)(?!.*\\b(not?|nicht|kein\\w*)\\b).*\\b(posted|created|saved|success\\w*|gebucht|angelegt|gesichert|erfolgreich)\\b.*");

  public CallOutcome {
    response = Excerpt.cut(response, LONGEST);
  }

  public static CallOutcome unknown(String reason) {
    return new CallOutcome(CallStatus.UNKNOWN, reason);
  }

  public static CallOutcome refused(String reason) {
    return new CallOutcome(CallStatus.REFUSED, reason);
  }

  /**
   * Judges an answer whose work nobody rolls back. A function may skip a faulty item and post the
   * rest, so errors beside signs of success are no refusal.
   *
   * @param exports the other values of the answer, such as a document's number
   */
  public static CallOutcome of(List<Map<String, String>> returned, Map<String, String> exports) {
    CallOutcome outcome = ofReturn(returned, exports);
    return outcome.status == CallStatus.REFUSED
            && partsOf(returned, exports).stream().anyMatch(CallOutcome::isSignOfSuccess)
        ? unknown("the answer has both errors and signs of success: " + outcome.response)
        : outcome;
  }

  /** Judges the rows of {@code RETURN} alone: any letter but S, I and W is a refusal. */
  public static CallOutcome ofReturn(
      List<Map<String, String>> returned, Map<String, String> exports) {
    return new CallOutcome(
        returned.stream().anyMatch(CallOutcome::fails) ? CallStatus.REFUSED : CallStatus.POSTED,
        String.join("; ", partsOf(returned, exports)));
  }

  public static boolean isInitial(String value) {
    return value.matches(INITIAL);
  }

  /** Whether the stored response of a refusal says that something has posted all the same. */
  static boolean showsSuccess(String response) {
    return Stream.of(response.split("; ", -1)).anyMatch(CallOutcome::isSignOfSuccess);
  }

  private static boolean isSignOfSuccess(String part) {
    Matcher export = EXPORT.matcher(part);
    if (!export.matches()) {
      return part.matches("(?s)S( .*)?")
          || (part.matches("(?s)[IW] .*\\d{4}.*") && namesPosting(part));
    } else if (ABOUT_FAILURE.matcher(export.group(1)).matches()) {
      return false;
    }
    return MESSAGE.matcher(export.group(1)).matches()
        ? namesPosting(export.group(2))
        : !NO_RESULT.matcher(export.group(2)).matches();
  }

  private static boolean namesPosting(String message) {
    return POSTING_NOTICE.matcher(message).matches();
  }

  /** The errors come first, since a response may be cut. */
  private static List<String> partsOf(
      List<Map<String, String>> returned, Map<String, String> exports) {
    List<String> parts = new ArrayList<>();
    returned.stream().filter(CallOutcome::fails).map(CallOutcome::text).forEach(parts::add);

    returned.stream().filter(row -> !fails(row)).map(CallOutcome::text).forEach(parts::add);
    exports.forEach((name, value) -> parts.add(value.isEmpty() ? "" : name + "=" + value));
    parts.removeIf(String::isEmpty);
    return parts;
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
