package io.sluice.internal.bapi.calls;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Recognises the parts of a response which show that a function has posted something. A part is a
 * message such as {@code S ZBT 001 Document posted}, or a value such as {@code BELNR=4711}.
 */
public final class SuccessSigns {
  private static final Pattern EXPORT = Pattern.compile("(?s)([^\\s=]+)=(.*)");

  /** Matches the initial values of SAP's types, and the words for "no". */
  private static final String INITIAL = "(?i)[0\\s.:-]*|false|no?";

  /** A standard BAPI returns "$" as the number of a document that it has not posted. */
  private static final Pattern NO_RESULT = Pattern.compile(INITIAL + "|[$EA]|error|failed");

  /** The names of parameters that a function fills when it fails. */
  private static final Pattern ABOUT_FAILURE =
      Pattern.compile("(?i).*(ERR|FAIL|SUBRC).*|OBJ_(TYPE|SYS)|(.*[_.])?(RC|RET(URN)?_?CODE)");

  /** The names of parameters with a message, which may report a failure as well as a success. */
  private static final Pattern MESSAGE = Pattern.compile("(?i)(.*[_.])?(MESSAGE|MSG|TEXT)");

  /** Some functions mention the new document only in a message. */
  private static final Pattern POSTING_NOTICE =
      Pattern.compile(
          "(?is)(?!.*\\b(not?|nicht|kein\\w*)\\b).*\\b(posted|created|saved|success\\w*|gebucht|angelegt|gesichert|erfolgreich)\\b.*");

  private SuccessSigns() {}

  /** Whether a value is the initial value of an SAP type, or another way to say "nothing". */
  public static boolean isInitial(String value) {
    return value.matches(INITIAL);
  }

  /** Whether any part of a stored response is a sign of success. */
  static boolean occurIn(String response) {
    return Stream.of(response.split("; ", -1)).anyMatch(SuccessSigns::isSign);
  }

  public static boolean isSign(String part) {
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
}
