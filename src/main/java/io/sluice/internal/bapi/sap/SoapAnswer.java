package io.sluice.internal.bapi.sap;

import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.reply.ServiceNames;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/**
 * The HTTP response to a SOAP request. Unless it is clearly a success or a refusal, the outcome is
 * unknown.
 *
 * @param operation the element of the request
 * @param content the element in the body, unless there is a defect
 */
record SoapAnswer(String operation, int status, @Nullable Element content, String defect) {
  static SoapAnswer of(String operation, int status, byte[] body, int depth) {
    try {
      return new SoapAnswer(operation, status, SoapXml.bodyOf(body, depth), "");
    } catch (IOException e) {
      return new SoapAnswer(operation, status, null, String.valueOf(e.getMessage()));
    }
  }

  /** The parameters of the reply under the names of ABAP, if the function has returned. */
  Optional<Map<String, Object>> parameters(SapRequest request) {
    if (content == null || status != HttpURLConnection.HTTP_OK || !isReply(content)) {
      return Optional.empty();
    }
    Map<String, String> sent = new HashMap<>();
    addNames(request.parameters(), sent);
    return Optional.of(fieldsOf(content, sent));
  }

  /** An enterprise service answers a {@code …Request} with a {@code …Confirmation}. */
  private boolean isReply(Element element) {
    String asked = Pattern.quote(keyOf(operation).replaceFirst("REQUEST(SYNC)?$", ""));
    return keyOf(SoapXml.nameOf(element))
        .matches(asked + "(REQUEST)?(RESPONSE|CONFIRMATION)(SYNC)?");
  }

  /** Some services leave the prefix out. */
  private static String keyOf(String operation) {
    return ServiceNames.keyOf(operation).replaceFirst("^BAPI", "");
  }

  private static void addNames(Object value, Map<String, String> names) {
    if (value instanceof List<?> rows) {
      rows.forEach(row -> addNames(row, names));
    } else if (value instanceof Map<?, ?> fields) {
      fields.forEach(
          (name, field) -> {
            names.computeIfAbsent(ServiceNames.keyOf(name.toString()), any -> name.toString());
            addNames(field, names);
          });
    }
  }

  /** A table has its rows in elements named {@code item}, or is an element that repeats. */
  private static Object valueOf(Element element, Map<String, String> sent) {
    List<Element> children = SoapXml.children(element);
    if (children.isEmpty()) {
      return text(element);
    }
    return children.stream().allMatch(child -> child.getLocalName().equals("item"))
        ? children.stream().map(row -> valueOf(row, sent)).toList()
        : fieldsOf(element, sent);
  }

  private static Map<String, Object> fieldsOf(Element parent, Map<String, String> sent) {
    Map<String, List<Object>> values = new LinkedHashMap<>();
    for (Element child : SoapXml.children(parent)) {
      values
          .computeIfAbsent(abapName(child, sent), any -> new ArrayList<>())
          .add(valueOf(child, sent));
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    values.forEach((name, all) -> fields.put(name, all.size() == 1 ? all.get(0) : all));
    return fields;
  }

  private static String abapName(Element element, Map<String, String> sent) {
    String name = SoapXml.nameOf(element);
    String abap = ServiceNames.abap(name);
    return abap.equals(name) ? name : sent.getOrDefault(ServiceNames.keyOf(name), abap);
  }

  /**
   * The outcome if the function has not returned. A declared exception is a refusal. After any
   * other fault, the function may have posted.
   */
  CallOutcome failureOf(SapRequest request) {
    String function = request.function();
    if (content == null && status == HttpURLConnection.HTTP_ACCEPTED) {
      return CallOutcome.unknown(
          "SAP has taken the call without a reply (HTTP 202), and may post it later. The service is"
              + " asynchronous. Use a synchronous one, for journal entries"
              + " JournalEntryCreateRequestConfirmation_In");
    } else if (content == null) {
      return CallOutcome.unknown(
          "the answer (HTTP %d) cannot be read: %s".formatted(status, defect));
    } else if (!isFault()) {
      return CallOutcome.unknown(
          "HTTP %d with %s is no answer to %s"
              .formatted(status, SoapXml.nameOf(content), function));
    }
    return detail(operation + ".Exception").isPresent()
        ? CallOutcome.refused(function + " raised an exception: " + messageOf(content))
        : CallOutcome.unknown("SAP answered with a fault: " + messageOf(content));
  }

  boolean isFault() {
    return content != null && SoapXml.nameOf(content).equals("Fault");
  }

  /** Returns this answer, unless SAP has rejected the call without running the function. */
  SoapAnswer requireRun(SapRequest request) throws NotSentException {
    if (content != null && denies(request)) {
      throw SapDenials.of(request.function(), messageOf(content));
    }
    return this;
  }

  /** Whether the user lacks the right to call the function. */
  boolean forbids(SapRequest request) {
    return status == HttpURLConnection.HTTP_FORBIDDEN
        || (content != null && denies(request) && !SapDenials.tellsOfAbsence(messageOf(content)));
  }

  boolean denies(SapRequest request) {
    if (content == null || !isFault()) {
      return false;
    }
    Optional<Element> exception = detail(operation + ".Exception");
    if (exception.isPresent()) {
      return SoapXml.children(exception.get()).stream()
          .map(SoapAnswer::text)
          .anyMatch(SapDenials::matchesException);
    }
    String type =
        detail("Error")
            .flatMap(error -> SoapXml.child(error, "type"))
            .map(SoapAnswer::text)
            .orElse("");
    String message = messageOf(content);
    return SapDenials.matches(request.function(), type, message)
        || SapDenials.matchesOperation(operation, message);
  }

  private Optional<Element> detail(String name) {
    return Stream.ofNullable(content)
        .flatMap(fault -> SoapXml.child(fault, "detail").stream())
        .flatMap(detail -> SoapXml.children(detail).stream())
        .filter(it -> keyOf(SoapXml.nameOf(it)).equals(keyOf(name)))
        .findFirst();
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
