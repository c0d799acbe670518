package io.sluice.internal.store;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.support.Credentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes the credentials that formats up to 5 stored with the held records of routes. */
final class OldCredentials {
  private static final Pattern FIXED =
      Pattern.compile("((?:header|property|variable)\\.[^:\"]+): \".*?\" -> \".*?\"(?=, |$)");

  private final Session session;
  private final ObjectMapper json =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(Integer.MAX_VALUE)
                      .maxNameLength(Integer.MAX_VALUE)
                      .build())
              .build());

  private record Text(long number, String text) {}

  private OldCredentials(Session session) {
    this.session = session;
  }

  static void remove(Session session) {
    List<Long> ids =
        session.list(
            "select id from sluice_record where content like '%\"\":{\"top\":%'",
            row -> row.getLong(1));
    if (!ids.isEmpty()) {
      OldCredentials old = new OldCredentials(session);
      for (long id : ids) {
        old.removeFrom(id, "content");
        old.removeFrom(id, "fixed_content");
      }
    }
  }

  private void removeFrom(long id, String column) {
    String query = "select " + column + " from sluice_record where id = ?";
    String stored = session.find(query, row -> row.getString(1), id).orElse("{}");
    try {
      ObjectNode content = (ObjectNode) json.readTree(stored);
      if (content.get("") instanceof ObjectNode message && message.has("top")) {
        Credentials found =
            Credentials.takeFrom(
                Map.of(
                    "header", message.withObjectProperty("headers"),
                    "property", message.withObjectProperty("properties"),
                    "variable", message.withObjectProperty("variables")));
        if (!found.names().isEmpty()) {
          found.names().forEach(message.withArrayProperty("credentials")::add);
          content.properties().removeIf(shown -> isAmong(shown.getKey(), found));
          session.update(
              "update sluice_record set " + column + " = ? where id = ?",
              new String(json.writeValueAsBytes(content), StandardCharsets.UTF_8),
              id);
          maskHistory(id, found);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The items of a list are shown with their numbers, and named without. */
  private static boolean isAmong(String member, Credentials found) {
    String path = member.replaceAll("\\.\\d+(?=\\.|$)", "") + ".";
    return found.names().stream()
        .anyMatch(name -> path.startsWith(name + ".") || (member + ".").startsWith(name + "."));
  }

  private void maskHistory(long id, Credentials found) {
    for (Text error : texts("select n, message from sluice_error where record_id = ?", id)) {
      session.update(
          "update sluice_error set message = ? where record_id = ? and n = ?",
          found.mask(error.text()),
          id,
          error.number());
    }
    String fixes =
        "select version, detail from sluice_action where record_id = ? and detail is not null";
    for (Text fix : texts(fixes, id)) {
      String masked =
          FIXED
              .matcher(fix.text())
              .replaceAll(
                  it ->
                      Matcher.quoteReplacement(
                          isAmong(it.group(1), found)
                              ? it.group(1) + ": " + Credentials.MASK
                              : it.group()));
      session.update(
          "update sluice_action set detail = ? where record_id = ? and version = ?",
          found.mask(masked),
          id,
          fix.number());
    }
  }

  private List<Text> texts(String query, long id) {
    return session.list(query, row -> new Text(row.getLong(1), row.getString(2)), id);
  }
}
