package io.sluice.internal.operate.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Reads the values of a held record without its process file. The content is a JSON object with a
 * member for each column, which is a text or an object that wraps one. A member with an empty name
 * is not a column.
 */
final class ContentValues {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private ContentValues() {}

  static Map<String, String> of(String content) {
    Map<String, String> values = new LinkedHashMap<>();
    try (JsonParser json = JSON.createParser(content)) {
      json.nextToken();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        if (name.isEmpty()) {
          json.nextToken();
          json.skipChildren();
        } else {
          values.put(name, text(json));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Collections.unmodifiableMap(values);
  }

  private static String text(JsonParser json) throws IOException {
    if (json.nextToken() != JsonToken.START_OBJECT) {
      return json.getText();
    }
    json.nextFieldName();
    String text = json.nextTextValue();
    json.nextToken();
    return text;
  }
}
