package io.sluice.internal.bapi.sap;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises the errors with which SAP rejects a call before the function runs: the user is not
 * authorised for the function, or it does not exist.
 */
final class SapDenials {
  /**
   * Must match the whole name, because a runtime error such as OPEN_DATASET_NO_AUTHORITY happens
   * while the function is running.
   */
  private static final Pattern TYPE =
      Pattern.compile(
          "(?i)(JCO_|RFC_?|CALL_FUNCTION_)?(ERROR_)?(NO_?AUTH[A-Z]*|NOT_?AUTHORI[SZ]ED|AUTHORI(TY|[SZ]ATION)_?(FAIL[A-Z]*|ERROR|EXCEPTION|MISSING))"
              + "|FU(NCTION)?_NOT_FOUND");

  private static final String DENIED =
      "\\b((no|not|missing) authori\\w+ (for|to call|to execute|to run|to use)|keine Berechtigung f\\S+r) (the |den |die )?";

  private static final Pattern WORDS =
      Pattern.compile(
          "(?i)\\bRFC_NO_AUTHORITY\\b|\\bS_RFC\\b|\\bRFC[ -](authori[sz]ation|authority|Berechtigung)"
              + "|\\bauth?ori[sz]ation (for )?RFC\\b"
              + "|"
              + DENIED
              + "(function (module|group)|Funktions(baustein|gruppe))");

  private static final Pattern NAMED_FUNCTION =
      Pattern.compile("(?i:function module|Funktionsbaustein) \"?([A-Z/][A-Z0-9_/]+)");

  private static final Pattern SERVICE_WORDS =
      Pattern.compile(
          "(?i)^Authori[sz]ation missing for service|\\b(unknown|no) operation\\b|^Wrong message name in request"
              + "|\\boperation\\b.{0,200}\\b(not (supported|found|defined)|unknown|does not exist)");

  private static final Pattern ABSENT =
      Pattern.compile("(?i)not[ _](found|supported|defined)|unknown|no operation|does not exist");

  private SapDenials() {}

  /** Whether the words of a rejection are about a function that is missing, not one forbidden. */
  static boolean tellsOfAbsence(String message) {
    return ABSENT.matcher(message).find() && !WORDS.matcher(message).find();
  }

  /** Whether a web service denies this operation, or does not have it. */
  static boolean matchesOperation(String operation, String message) {
    return SERVICE_WORDS.matcher(message).find()
        && Pattern.compile("\\b" + Pattern.quote(operation.replace("/", "_-")) + "\\b")
            .matcher(message)
            .find();
  }

  /**
   * Whether an error is such a rejection. If it names another function, it comes from a nested
   * call, so this function has run.
   *
   * @param type the name of the error, or an empty text
   */
  static boolean matches(String function, String type, String message) {
    Matcher named = NAMED_FUNCTION.matcher(message);
    if (named.find() && !named.group(1).equals(function)) {
      return false;
    }
    return TYPE.matcher(type).matches()
        || WORDS.matcher(message).find()
        || Pattern.compile("(?i)" + DENIED + "(function )?[\"']?" + Pattern.quote(function) + "\\b")
            .matcher(message)
            .find();
  }

  /**
   * The same for an exception that the function declares. Only one name counts, because the others
   * may be about a single event, such as its company code.
   */
  static boolean matchesException(String name) {
    return name.equals("RFC_NO_AUTHORITY");
  }

  static NotSentException of(String function, String reason) {
    return new NotSentException(
        "SAP has not run %s: %s. Check the function's name, and the user's authorisation S_RFC, or S_SERVICE for a web service."
            .formatted(function, reason));
  }
}
