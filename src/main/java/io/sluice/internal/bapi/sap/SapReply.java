package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.SuccessSigns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a function has returned, however it was called.
 *
 * @param messages the rows of {@code RETURN}
 * @param exports the other values that the function has filled, such as a document number, by path
 */
record SapReply(List<Map<String, String>> messages, Map<String, String> exports) {
  private static final Set<String> NON_ERROR_TYPES = Set.of("", "S", "I", "W");

  /** A reply of which only {@code RETURN} matters. */
  static SapReply of(List<Map<String, String>> messages) {
    return new SapReply(messages, Map.of());
  }

  /** The reply to a request, without the values that only repeat the request. */
  static SapReply to(SapRequest request, List<Map<String, String>> messages, Map<?, ?> parameters) {
    return new SapReply(messages, new ReplyValues(request).newIn(parameters));
  }

  boolean hasErrors() {
    return messages.stream().anyMatch(SapReply::isError);
  }

  /** The outcome according to {@code RETURN} alone, which is certain if an error is rolled back. */
  CallOutcome reportedOutcome() {
    return new CallOutcome(
        hasErrors() ? CallStatus.REFUSED : CallStatus.POSTED, String.join("; ", parts()));
  }

  /**
   * The outcome of a call that is not rolled back. A function may skip a faulty item and post the
   * rest, so errors together with signs of success make the outcome unknown.
   */
  CallOutcome outcome() {
    CallOutcome reported = reportedOutcome();
    return hasErrors() && parts().stream().anyMatch(SuccessSigns::isSign)
        ? CallOutcome.unknown(
            "the answer has both errors and signs of success: " + reported.response())
        : reported;
  }

  /** The messages and exports as texts. Errors come first, because a long response is cut. */
  private List<String> parts() {
    List<String> parts = new ArrayList<>();
    messages.stream().filter(SapReply::isError).map(SapReply::text).forEach(parts::add);
    messages.stream().filter(row -> !isError(row)).map(SapReply::text).forEach(parts::add);
    exports.forEach((name, value) -> parts.add(value.isEmpty() ? "" : name + "=" + value));
    parts.removeIf(String::isEmpty);
    return parts;
  }

  private static boolean isError(Map<String, String> message) {
    return !NON_ERROR_TYPES.contains(message.getOrDefault("TYPE", ""));
  }

  /** A message as one line, such as {@code E ZBT 007 Period closed}. */
  private static String text(Map<String, String> message) {
    return Stream.of("TYPE", "ID", "CODE", "NUMBER", "MESSAGE")
        .map(field -> message.getOrDefault(field, ""))
        .filter(value -> !value.matches("0*"))
        .collect(Collectors.joining(" "));
  }
}
