package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.definition.SapNames;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.w3c.dom.Element;

/**
 * An HTTP response of the SOAP handler. Unless it is clearly a success or a refusal, the outcome is
 * unknown.
 */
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

  CallOutcome outcomeOf(SapRequest request) {
    String function = request.function();
    try {
      Element content = SoapXml.bodyOf(body, depth);
      if (SoapXml.nameOf(content).equals("Fault")) {
        return outcomeOfFault(content, function);
      }
      if (!answers(content, function)) {
        return CallOutcome.unknown(
            "HTTP %d with %s is no answer to %s"
                .formatted(status, SoapXml.nameOf(content), function));
      }
      return outcomeOfResponse(content, request);
    } catch (IOException e) {
      return CallOutcome.unknown(
          "the answer (HTTP %d) cannot be read: %s".formatted(status, e.getMessage()));
    }
  }

  boolean isFault() {
    return fault().isPresent();
  }

  private Optional<Element> fault() {
    try {
      return Optional.of(SoapXml.bodyOf(body, depth))
          .filter(content -> SoapXml.nameOf(content).equals("Fault"));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** SAP's message, if it has rejected the call without running the function. */
  Optional<String> denialOf(String function) {
    return fault().filter(fault -> denies(fault, function)).map(SoapAnswer::messageOf);
  }

  private static boolean denies(Element fault, String function) {
    Optional<Element> exception = detail(fault, function + ".Exception");
    if (exception.isPresent()) {
      return SoapXml.children(exception.get()).stream()
          .map(SoapAnswer::text)
          .anyMatch(SapDenials::matchesException);
    }
    String type =
        detail(fault, "Error")
            .flatMap(error -> SoapXml.child(error, "type"))
            .map(SoapAnswer::text)
            .orElse("");
    return SapDenials.matches(function, type, messageOf(fault));
  }

  private static Optional<Element> detail(Element fault, String name) {
    return SoapXml.child(fault, "detail").stream()
        .flatMap(detail -> SoapXml.children(detail).stream())
        .filter(it -> SoapXml.nameOf(it).equalsIgnoreCase(name))
        .findFirst();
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
        responseOf(function).filter(it -> !SapReply.of(rowsOf(it)).hasErrors());
    for (String name : parameter.split("\\.", -1)) {
      element = element.flatMap(parent -> SoapXml.child(parent, name));
    }
    return element.map(SoapAnswer::text).orElse("");
  }

  private boolean answers(Element content, String function) {
    return status == HttpURLConnection.HTTP_OK
        && SoapXml.nameOf(content).equalsIgnoreCase(function + RESPONSE);
  }

  private static CallOutcome outcomeOfResponse(Element response, SapRequest request) {
    List<Map<String, String>> rows = rowsOf(response);
    Element returned = SoapXml.child(response, SapNames.RETURN).orElse(null);
    if (returned == null) {
      return CallOutcome.unknown("the answer has no RETURN, so it is no sign of success");
    }
    if (!text(returned).isEmpty() && rows.stream().noneMatch(row -> row.containsKey("TYPE"))) {
      return CallOutcome.unknown("the RETURN of the answer has no TYPE: " + text(returned));
    }
    return SapReply.to(request, rows, fieldsOf(response)).outcome();
  }

  private static Map<String, Object> fieldsOf(Element parent) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (Element child : SoapXml.children(parent)) {
      String name =
          child.getLocalName().equals("item")
              ? String.valueOf(fields.size())
              : SoapXml.nameOf(child);
      fields.put(name, SoapXml.children(child).isEmpty() ? text(child) : fieldsOf(child));
    }
    return fields;
  }

  private static List<Map<String, String>> rowsOf(Element response) {
    List<Map<String, String>> rows = new ArrayList<>();
    SoapXml.children(response).stream()
        .filter(parameter -> SoapXml.nameOf(parameter).equals(SapNames.RETURN))
        .forEach(parameter -> addRows(parameter, rows));
    return rows;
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

  /** A declared exception is a refusal. After any other fault, the function may have posted. */
  private static CallOutcome outcomeOfFault(Element fault, String function) {
    return detail(fault, function + ".Exception").isPresent()
        ? CallOutcome.refused(function + " raised an exception: " + messageOf(fault))
        : CallOutcome.unknown("SAP answered with a fault: " + messageOf(fault));
  }

  private static String messageOf(Element fault) {
    List<String> texts = new ArrayList<>();
    addTexts(fault, texts);
    return String.join(": ", texts.stream().distinct().toList());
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
