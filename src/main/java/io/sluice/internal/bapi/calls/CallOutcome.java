package io.sluice.internal.bapi.calls;

import io.sluice.internal.rule.row.Excerpt;

/**
 * The result of a call that was sent.
 *
 * @param status posted, refused or unknown
 * @param response SAP's messages, or why there are none, for an operator to read
 */
public record CallOutcome(CallStatus status, String response) {
  private static final int MAX_RESPONSE_LENGTH = 4000;

  public CallOutcome {
    response = Excerpt.cut(response, MAX_RESPONSE_LENGTH);
  }

  public static CallOutcome unknown(String reason) {
    return new CallOutcome(CallStatus.UNKNOWN, reason);
  }

  public static CallOutcome refused(String reason) {
    return new CallOutcome(CallStatus.REFUSED, reason);
  }
}
