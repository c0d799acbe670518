package io.sluice.internal.bapi.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.run.camel.EndpointUri;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code deliver}. */
final class DestinationReader {
  private static final String[] WAYS = {"flat", "soap", "jco", "to"};
  private static final String HANDLER = "/sap/bc/soap/rfc";
  private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(1);
  private static final Map<String, String> JCO_LOGON =
      Map.of(
          "host", "jco.client.ashost",
          "system", "jco.client.sysnr",
          "client", "jco.client.client",
          "user", "jco.client.user",
          "password", "jco.client.passwd",
          "language", "jco.client.lang");

  private DestinationReader() {}

  static Optional<CallDestination> read(Section deliver, String process) {
    List<CallDestination> read = new ArrayList<>();
    deliver.get("flat").section().ifPresent(none -> read.add(new CallDestination.Flat()));
    deliver.get("soap").section().flatMap(DestinationReader::soap).ifPresent(read::add);
    deliver.get("jco").section().flatMap(keys -> jco(keys, process)).ifPresent(read::add);
    deliver.get("to").as(DestinationReader::endpoint).ifPresent(read::add);
    if (Stream.of(WAYS).filter(deliver::has).count() != 1) {
      deliver.lacks(deliver.place(), "deliver needs exactly one of flat, soap, jco and to", WAYS);
      return Optional.empty();
    }
    return read.stream().findFirst();
  }

  private static CallDestination endpoint(String uri) {
    if (!uri.matches("(?s)[a-zA-Z][\\w+.-]*:.+")) {
      throw new IllegalArgumentException("this is not a Camel URI such as direct:postings");
    }
    if (new EndpointUri(uri).sets("waitForTaskToComplete", "never")) {
      throw new IllegalArgumentException("a call would count as posted while it is only in memory");
    }
    return new CallDestination.Endpoint(uri);
  }

  private static Optional<CallDestination> soap(Section keys) {
    if (commitsInSession(keys, "function, if the function commits its own work")) {
      keys.get("commit")
          .report(
              "commit: session is for jco alone. SAP's SOAP handler is stateless, so a separate"
                  + " commit reports success and stores nothing. Call a function that commits"
                  + " itself, with \"commit: function\".");
    }
    Optional<String> client = parameter("sap-client", keys.get("client"));
    Optional<String> language = parameter("sap-language", keys.get("language"));
    String user = keys.get("user").text().orElse(null);
    String password = keys.get("password").literal().orElse("");
    Duration timeout = keys.get("timeout").as(DestinationReader::timeout).orElse(USUAL_TIMEOUT);
    return keys.require("url")
        .as(url -> address(url, Stream.concat(client.stream(), language.stream()).toList()))
        .map(address -> new CallDestination.Soap(address, user, password, timeout));
  }

  private static Optional<String> parameter(String name, Value value) {
    return value.text().map(text -> name + "=" + URLEncoder.encode(text, StandardCharsets.UTF_8));
  }

  private static Duration timeout(String text) {
    Duration timeout = Scalars.duration(text);
    if (timeout.isZero() || timeout.toDays() > 0) {
      throw Scalars.refusal(text, "a duration above zero and below a day");
    }
    return timeout;
  }

  /** The text is never quoted, since it may hold a password. */
  private static URI address(String url, List<String> parameters) {
    Matcher parts =
        Pattern.compile("(?i)(https?://[^/?#@\\s]+)(/[^?#]*)?(?:\\?([^#]*))?").matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "this is not an address such as https://sap.example.com:44300, without user or password");
    }
    String path = parts.group(2) == null || parts.group(2).equals("/") ? HANDLER : parts.group(2);
    List<String> query = new ArrayList<>();
    for (String given : Objects.toString(parts.group(3), "").split("&", -1)) {
      String name = given.substring(0, given.indexOf('=') + 1);
      if (!given.isEmpty()
          && (name.isEmpty() || parameters.stream().noneMatch(p -> p.startsWith(name)))) {
        query.add(given);
      }
    }
    query.addAll(parameters);
    return URI.create(
        parts.group(1) + path + (query.isEmpty() ? "" : "?" + String.join("&", query)));
  }

  private static Optional<CallDestination> jco(Section keys, String process) {
    boolean commits =
        commitsInSession(
            keys, "function, if the function commits its own work, or else \"commit: session\"");
    Map<String, String> logon = new HashMap<>();
    JCO_LOGON.forEach((key, name) -> keys.get(key).literal().ifPresent(it -> logon.put(name, it)));
    for (Section.Entry entry : keys.get("properties").entries()) {
      entry.key().text().ifPresent(k -> entry.value().literal().ifPresent(v -> logon.put(k, v)));
    }
    Optional<String> name = keys.get("destination").text();
    if (!keys.has("destination") && logon.isEmpty()) {
      keys.lacks(keys.place(), "jco needs \"destination\", or \"host\" and a logon", "destination");
    }
    return Optional.of(new CallDestination.Jco(name.orElse(process), Map.copyOf(logon), commits));
  }

  private static boolean commitsInSession(Section keys, String choices) {
    Value commit = keys.get("commit");
    if (!commit.isPresent()) {
      keys.lacks(keys.place(), "commit has no default. Write commit: " + choices + ".", "commit");
    }
    return commit.oneOf("function", "session").filter("session"::equals).isPresent();
  }
}
