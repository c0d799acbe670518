package io.sluice.bapi;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.w3c.dom.Element;

/** An answer of the generic handler, which is believed only as far as it is unmistakable. */
final class SoapAnswer {
  private static final String RESPONSE = ".Response";

  private final int status;
  private final byte[] body;
  private final int depth;

  SoapAnswer(int status, byte[] body, int depth) {
    this.status = status;
    this.body = body;
    this.depth = depth;
  }

  Outcome outcomeOf(String function) {
    try {
      Element content = SoapXml.bodyOf(body, depth);
      if (SoapXml.nameOf(content).equals("Fault")) {
        return outcomeOfFault(content, function);
      }
      if (!answers(content, function)) {
        return Outcome.unknown(
            "HTTP %d with %s is no answer to %s"
                .formatted(status, SoapXml.nameOf(content), function));
      }
      return outcomeOfResponse(content);
    } catch (IOException e) {
      return Outcome.unknown(
          "the answer (HTTP %d) cannot be read: %s".formatted(status, e.getMessage()));
    }
  }

  boolean isFault() {
    try {
      return SoapXml.nameOf(SoapXml.bodyOf(body, depth)).equals("Fault");
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** The element with the function's parameters, if the function has returned. */
  Optional<Element> responseOf(String function) {
    try {
      return Optional.of(SoapXml.bodyOf(body, depth)).filter(content -> answers(content, function));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** The text of a parameter or of {@code STRUCTURE.FIELD}, unless the function has failed. */
  String valueOf(String function, String parameter) {
    Optional<Element> element =
        responseOf(function).filter(it -> outcomeOfResponse(it).status() != CallStatus.REFUSED);
    for (String name : parameter.split("\\.", -1)) {
      element = element.flatMap(parent -> SoapXml.child(parent, name));
    }
    return element.map(SoapAnswer::text).orElse("");
  }

  private boolean answers(Element content, String function) {
    return status == HttpURLConnection.HTTP_OK
        && SoapXml.nameOf(content).equalsIgnoreCase(function + RESPONSE);
  }

  private static Outcome outcomeOfResponse(Element response) {
    List<Map<String, String>> rows = new ArrayList<>();
    Map<String, String> exports = new LinkedHashMap<>();
    for (Element parameter : SoapXml.children(response)) {
      String name = SoapXml.nameOf(parameter);
      if (name.equals(SapNames.RETURN)) {
        addRows(parameter, rows);
      } else if (SoapXml.children(parameter).isEmpty()) {
        exports.put(name, text(parameter));
      }
    }
    Element returned = SoapXml.child(response, SapNames.RETURN).orElse(null);
    if (returned == null) {
      return Outcome.unknown("the answer has no RETURN, so it is no sign of success");
    }
    if (!text(returned).isEmpty() && rows.stream().noneMatch(row -> row.containsKey("TYPE"))) {
      return Outcome.unknown("the RETURN of the answer has no TYPE: " + text(returned));
    }
    return Outcome.of(rows, exports);
  }

  /** A structure is one row, and a table has one in each of its items. */
  private static void addRows(Element parent, List<Map<String, String>> rows) {
    Map<String, String> row = new HashMap<>();
    rows.add(row);
    for (Element child : SoapXml.children(parent)) {
      if (SoapXml.children(child).isEmpty()) {
        row.put(SoapXml.nameOf(child), text(child));
      } else {
        addRows(child, rows);
      }
    }
  }

  /** An exception is the function's own "no". After any other fault it may have got anywhere. */
  private static Outcome outcomeOfFault(Element fault, String function) {
    List<String> texts = new ArrayList<>();
    addTexts(fault, texts);
    String said = String.join(": ", texts.stream().distinct().toList());
    boolean raised =
        SoapXml.child(fault, "detail").stream()
            .flatMap(detail -> SoapXml.children(detail).stream())
            .anyMatch(it -> SoapXml.nameOf(it).equalsIgnoreCase(function + ".Exception"));
    return raised
        ? Outcome.refused(function + " raised an exception: " + said)
        : Outcome.unknown("SAP answered with a fault: " + said);
  }

  private static void addTexts(Element parent, List<String> texts) {
    for (Element child : SoapXml.children(parent)) {
      if (!SoapXml.children(child).isEmpty()) {
        addTexts(child, texts);
      } else if (!text(child).isEmpty() && !SoapXml.nameOf(child).equals("faultcode")) {
        texts.add(text(child));
      }
    }
  }

  private static String text(Element element) {
    return element.getTextContent().strip();
  }
}
